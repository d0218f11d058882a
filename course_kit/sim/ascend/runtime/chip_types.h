// Which element types and conversions each generation of chips has an instruction for.
#pragma once

#include <string_view>

#include "elements.h"

namespace __ck::ascend {

// Of the running chip, given those of a 910B. None if it lacks the instruction.
TypeSet types_on_chip(std::string_view call, TypeSet on_910);
// The running chip's rounding modes for a conversion, a bit each. None if it lacks the pair.
unsigned cast_modes(Type from, Type to);

}  // namespace __ck::ascend
