// A read that may have found memory unwritten: whether it has, and who is to blame.
#pragma once

#include "carried.h"
#include "unwritten.h"

namespace ck {

// By the running thread, inside the buffer. It goes on with a stand-in for what is unwritten.
void check_device_read(Buffer& buffer, Address address, size_t bytes, Pc pc);
void check_atomic_read(Buffer& buffer, Address address, size_t bytes, Pc pc);

// A quick first test. The host's reads of over 16 bytes are copies.
CK_INLINE bool host_may_read_poison(Address address, size_t bytes) {
  if (bytes - 1 >= 16) return false;
  if (word_is_poison(address)) return true;
  if (bytes < 4) return has_carried && byte_is_poison(address);
  return bytes == 8 && word_is_poison(address + 4);
}
// `buffer` is null for the host's own memory.
void check_host_read(Buffer* buffer, Address address, size_t bytes, Pc pc);

}  // namespace ck
