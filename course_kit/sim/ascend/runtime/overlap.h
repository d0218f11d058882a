// Which operands of one instruction may share memory.
#pragma once

#include "sweep.h"

namespace __ck::ascend {

// Whether the first bytes of one tensor and of another meet.
bool overlaps(Instruction& instruction, const Operand& a, int64_t a_bytes, const Operand& b,
              int64_t b_bytes);
// For a function whose destination must lie apart from its source.
Fault shared_operands(Instruction& instruction, const Operand& destination);
// A basic instruction may work in place, but no repeat may read what an earlier one wrote.
void check_repeats_apart(Instruction& instruction, const Sweep& sweep, const Operand& destination,
                         const Operand& source);

}  // namespace __ck::ascend
