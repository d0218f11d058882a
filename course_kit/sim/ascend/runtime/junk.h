// Follows unwritten data to where it is used. Kernels compute on padding and copy it out all the
// time, so reading it is no fault. Using the result is, and the blame goes to the first read.
#pragma once

#include "faults.h"

namespace __ck::ascend {

OriginId local_origin(const Step& read, const Buffer& buffer, int64_t offset, Type type);

// An address depends on junk.
void report_junk(OriginId origin, const Step& use);

// The scalar unit takes an element of which the bits in `junk` are. Gives the bits to go on with:
// the engine tries others later, and so finds out whether they matter.
uint64_t follow_junk(OriginId origin, const Step& use, Type type, uint64_t bits, uint64_t junk);

// Junk that a core has copied out. Padding is junk at the end of an otherwise good copy.
void stain(ck::Address begin, ck::Address end, OriginId origin, bool is_padding);
void clear_stains(ck::Address begin, ck::Address end);
// The engine takes a stain for data until its launch has ended.
void check_unstained(const Step& read, ck::Address address);
// The origin of the element at `address` if it is junk, and 0 if it is not. An unwritten one
// shares that of the element before it, if that is given.
OriginId global_junk(const Step& read, ck::Address address, Type type, OriginId before = 0);

// When a launch has ended: makes its stains unwritten to the rest of the runtime as well.
void settle_stains();
// The host takes these bytes. Junk is reported now unless it may be padding, and then only if
// the host reads it.
void check_download(ck::Address begin, size_t bytes, ck::Pc site);

}  // namespace __ck::ascend
