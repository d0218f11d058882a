// In device code the rewriter calls these in place of the math functions. A device has those for
// floats and for doubles, but not the C++ library's templates for integers and for mixed types.
#pragma once

#include <math.h>

#include <type_traits>

#include "bits.h"

namespace __ck {

template <class... T>
using OnlyReals =
    std::enable_if_t<!(std::is_arithmetic_v<T> && ...) || (std::is_same_v<T, float> && ...) ||
                     (std::is_same_v<T, double> && ...)>;

}  // namespace __ck

#define CK_REAL_ONLY(name)                                    \
  template <class... T, class = __ck::OnlyReals<T...>>        \
  CK_INLINE constexpr auto __ck_real_##name(T... arguments) { \
    return name(arguments...);                                \
  }

CK_REAL_ONLY(acos)
CK_REAL_ONLY(acosh)
CK_REAL_ONLY(asin)
CK_REAL_ONLY(asinh)
CK_REAL_ONLY(atan)
CK_REAL_ONLY(atan2)
CK_REAL_ONLY(atanh)
CK_REAL_ONLY(cbrt)
CK_REAL_ONLY(ceil)
CK_REAL_ONLY(cos)
CK_REAL_ONLY(cosh)
CK_REAL_ONLY(erf)
CK_REAL_ONLY(erfc)
CK_REAL_ONLY(exp)
CK_REAL_ONLY(exp2)
CK_REAL_ONLY(expm1)
CK_REAL_ONLY(fabs)
CK_REAL_ONLY(fdim)
CK_REAL_ONLY(floor)
CK_REAL_ONLY(fma)
CK_REAL_ONLY(fmax)
CK_REAL_ONLY(fmin)
CK_REAL_ONLY(fmod)
CK_REAL_ONLY(hypot)
CK_REAL_ONLY(lgamma)
CK_REAL_ONLY(llrint)
CK_REAL_ONLY(llround)
CK_REAL_ONLY(log)
CK_REAL_ONLY(log10)
CK_REAL_ONLY(log1p)
CK_REAL_ONLY(log2)
CK_REAL_ONLY(lrint)
CK_REAL_ONLY(lround)
CK_REAL_ONLY(nearbyint)
CK_REAL_ONLY(nextafter)
CK_REAL_ONLY(remainder)
CK_REAL_ONLY(rint)
CK_REAL_ONLY(round)
CK_REAL_ONLY(sin)
CK_REAL_ONLY(sinh)
CK_REAL_ONLY(sqrt)
CK_REAL_ONLY(tan)
CK_REAL_ONLY(tanh)
CK_REAL_ONLY(tgamma)
CK_REAL_ONLY(trunc)
