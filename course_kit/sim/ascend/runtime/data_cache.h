// Each core's scalar unit reaches global memory through a cache of its own, whole lines at a time,
// and copies go past it. The model loads and stores at once, and reports the programs in which the
// difference would show.
#pragma once

#include "instruction.h"

namespace __ck::ascend {

void check_scalar_read(Instruction& instruction, ck::Address address, int64_t bytes);
void check_scalar_write(Instruction& instruction, ck::Address address, int64_t bytes);
void check_copy_read(Instruction& instruction, ck::Address address, int64_t bytes);
void check_copy_write(Instruction& instruction, ck::Address address, int64_t bytes);
// The end of a launch writes every cache back.
void empty_caches();

}  // namespace __ck::ascend
