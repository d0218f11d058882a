#include "scratch.h"

#include <unordered_map>

#include "overlap.h"

namespace __ck::ascend {
namespace {

constexpr int64_t kReservedBytes = 8 * 1024;

// When the destination is the source. The vendor forbids the last two, but has written some
// functions so that they read all of a lane before they write it.
enum class InPlace { kAllowed, kHappensToWork, kBreaks };

struct Needs {
  int float_bytes, half_bytes;  // the least scratch space, on a 910B
  InPlace in_place = InPlace::kBreaks;
};

const Needs& needs_of(std::string_view call) {
  constexpr int kRepeat = kRepeatBytes;
  constexpr InPlace kWorks = InPlace::kHappensToWork;
  static const std::unordered_map<std::string_view, Needs> kNeeds = {
      {"Acos", {2 * kRepeat, 6 * kRepeat}},
      {"Acosh", {kRepeat, 2 * kRepeat}},
      {"Asin", {2 * kRepeat, 6 * kRepeat}},
      {"Asinh", {3 * kRepeat, 3 * kRepeat}},
      {"Atan", {5 * kRepeat, 12 * kRepeat}},
      {"Atanh", {kRepeat, 4 * kRepeat}},
      {"Ceil", {kRepeat, 2 * kRepeat, kWorks}},
      {"ClampMax", {64, 128, kWorks}},
      {"ClampMin", {64, 128, kWorks}},
      {"Cos", {2 * kRepeat, 8 * kRepeat, kWorks}},
      {"Cosh", {2 * kRepeat, 6 * kRepeat}},
      {"Erf", {3 * kRepeat, 8 * kRepeat, kWorks}},
      {"Erfc", {7 * kRepeat, 16 * kRepeat}},
      {"Floor", {0, 2 * kRepeat, kWorks}},
      {"Frac", {0, 4 * kRepeat}},
      {"Gelu", {3 * kRepeat, 3 * kRepeat, InPlace::kAllowed}},
      {"Log", {0, 0, kWorks}},
      {"Log10", {0, 0, kWorks}},
      {"Log2", {0, kRepeat, kWorks}},
      {"Power", {4 * kRepeat, 14 * kRepeat}},
      {"Round", {0, kRepeat, InPlace::kAllowed}},
      {"Sigmoid", {kRepeat, kRepeat, kWorks}},
      {"Sign", {3 * kRepeat, 3 * kRepeat}},
      {"Silu", {0, 0}},
      {"Sin", {2 * kRepeat, 8 * kRepeat, kWorks}},
      {"Sinh", {kRepeat, 4 * kRepeat}},
      {"SwiGLU", {0, 6 * kRepeat}},
      {"Swish", {0, 0}},
      {"Tan", {4 * kRepeat, 10 * kRepeat}},
      {"Tanh", {kRepeat, 4 * kRepeat, kWorks}},
      {"Trunc", {kRepeat, 2 * kRepeat, InPlace::kAllowed}},
  };
  return kNeeds.at(call);
}

// Above every buffer.
void require_free_space(const Instruction& instruction, int64_t bytes) {
  const int64_t used = std::max(instruction.self.pipe_bytes, instruction.self.placed_end);
  const int64_t limit = unified_buffer_bytes() - bytes;
  if (used <= limit) return;
  misuse("ascend-no-scratch", instruction.step.site, instruction.step.call)
      .fact("needed", bytes)
      .fact("used", used)
      .fact("limit", limit)
      .report();
}

// Leaves junk in the first `bytes` of the scratch tensor, unless an operand lies there.
void use_scratch(Instruction& instruction, const Operand& scratch, int64_t bytes,
                 std::initializer_list<Extent> operands) {
  instruction.require_aligned(scratch);
  for (const Extent& other : operands) {
    if (!overlaps(instruction, scratch, bytes, other.operand, other.bytes)) continue;
    return misuse("ascend-scratch-overlaps", instruction.step.site, instruction.step.call)
        .in(instruction.buffer_of(scratch))
        .report();
  }
  instruction.spoil(scratch, bytes);
}

}  // namespace

void require_reserved_space(const Instruction& instruction) {
  // The 950's reserve lies outside the size that the model gives its Unified Buffer.
  if (chip_generation() != Generation::k950) require_free_space(instruction, kReservedBytes);
}

void check_lane_function(Instruction& instruction, int64_t count, const Operand& destination,
                         const Operand& a, const Operand& b, const Operand& scratch) {
  const std::string_view call = instruction.step.call;
  const Needs& needs = needs_of(call);
  const int64_t bytes = count * size_of(destination.type);
  ck::note("ascend-approximations");
  for (const Operand& source : {a, b}) {
    if (!overlaps(instruction, destination, bytes, source, bytes)) continue;
    const bool is_same = instruction.address_of(destination) == instruction.address_of(source);
    if (is_same && needs.in_place == InPlace::kAllowed) continue;
    shared_operands(instruction, destination)
        .only_warn(is_same && needs.in_place == InPlace::kHappensToWork)
        .report();
  }

  if (chip_generation() != Generation::k910) ck::note("ascend-scratch-unchecked");
  if (chip_generation() == Generation::k950) return;
  if (call == "Power" || call == "Sign") require_reserved_space(instruction);
  const int64_t least = size_of(destination.type) == 2 ? needs.half_bytes : needs.float_bytes;
  if (!least || !count) return;
  if (scratch.form == Operand::kAbsent) return require_free_space(instruction, least);
  const int64_t given = scratch.tensor.bytes;
  if (given < least) {
    misuse("ascend-scratch-too-small", instruction.step.site, instruction.step.call)
        .in(instruction.buffer_of(scratch))
        .fact("given", given)
        .fact("needed", least)
        .report();
  }
  // A function with several temporaries spreads them over all that it is given.
  use_scratch(instruction, scratch, least > kRepeatBytes ? given : std::min(given, bytes),
              {{destination, bytes}, {a, bytes}, {b, bytes}});
}

void check_row_function(Instruction& instruction, Extent destination, Extent source,
                        const Operand& scratch) {
  ck::note("ascend-scratch-unchecked");
  if (scratch.form == Operand::kAbsent) return;
  const int64_t bytes = std::min<int64_t>(scratch.tensor.bytes, kBlockBytes);
  use_scratch(instruction, scratch, bytes, {destination, source});
}

}  // namespace __ck::ascend
