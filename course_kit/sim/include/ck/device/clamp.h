// A device clamps a conversion to an integer where C++ leaves the result undefined.
#pragma once

#include "bits.h"

namespace __ck {

// `nan` is what a NaN becomes.
template <class Integer>
CK_INLINE Integer clamped_to(double whole,
                             Integer nan = sizeof(Integer) == 8 ? Integer(1ull << 63) : 0) {
  constexpr bool is_signed = Integer(-1) < Integer(0);
  constexpr Integer highest = Integer(~0ull >> (64 - 8 * sizeof(Integer) + is_signed));
  constexpr Integer lowest = Integer(~highest);
  if (whole != whole) return nan;
  return whole >= double(highest) ? highest : whole <= double(lowest) ? lowest : Integer(whole);
}

}  // namespace __ck
