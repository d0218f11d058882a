// The vector instructions that work lane by lane, and Cast.
#include "chip_types.h"
#include "formulas.h"
#include "overlap.h"
#include "scratch.h"

namespace __ck::ascend {
namespace {

// The junk bits of a bitwise result are those that the sources' junk can change.
Lane combine_bits(const Formula& formula, const Lane& a, const Lane& b) {
  const uint64_t lowest = formula.whole(a.bits & ~a.junk, b.bits & ~b.junk);
  const uint64_t highest = formula.whole(a.bits | a.junk, b.bits | b.junk);
  return {formula.whole(a.bits, b.bits), lowest ^ highest, a.junk ? a.origin : b.origin};
}

void require_cast(const Instruction& instruction, Type from, Type to, Round mode) {
  constexpr const char* kModeNames[] = {"CAST_NONE",  "CAST_RINT",  "CAST_FLOOR", "CAST_CEIL",
                                        "CAST_ROUND", "CAST_TRUNC", "CAST_ODD"};
  const unsigned modes = cast_modes(from, to);
  if (modes >> int(mode) & 1) return;
  std::string allowed;
  for (int other = 0; modes >> other; ++other) {
    if (modes >> other & 1)
      allowed += (allowed.empty() ? "" : ", ") + std::string(kModeNames[other]);
  }
  misuse(modes ? "ascend-round-mode" : "ascend-cast", instruction.step.site, "Cast")
      .fact("source", name_of(from))
      .fact("destination", name_of(to))
      .fact("mode", kModeNames[int(mode)])
      .fact("allowed", allowed)
      .fact("chip", chip_name())
      .stop();
}

void apply(Instruction& instruction, const Sweep& sweep, Operand destination, Operand a, Operand b,
           double parameter) {
  const std::string_view call = instruction.step.call;
  const Formula& formula = formula_for(call);
  const Type type = destination.type;
  if (b.form == Operand::kAbsent) b.type = a.type;
  for (const Operand& operand : {destination, a, b}) {
    instruction.require(operand.type, formula.types);
    instruction.require_aligned(operand);
  }
  if (!formula.real && formula.whole && !is_integer(type)) refuse("bitwise instructions on floats");
  const bool wraps = formula.whole && is_integer(type);
  // An integer times zero is zero whatever it held. A float may have held NaN.
  const bool clears = wraps && b.form == Operand::kScalar && b.bits == 0 && call == "Muls";

  for (int64_t pass = 0; pass < sweep.passes(); ++pass) {
    const Runs runs = sweep.runs(destination, pass);
    Values values = instruction.read(a, sweep.runs(a, pass));
    const Values others = instruction.read(b, sweep.runs(b, pass));
    const bool accumulates = formula.trait == Formula::kReadsDestination;
    const Values old = accumulates ? instruction.read(destination, runs) : Values();
    for (size_t at = 0; at < values.size() && formula.trait != Formula::kMove; ++at) {
      const Lane &left = values[at], &right = others[at];
      Lane result{};
      if (formula.trait == Formula::kBitwise) {
        result = combine_bits(formula, left, right);
      } else if (!clears) {
        result.bits =
            wraps ? formula.whole(to_integer(type, left.bits), to_integer(type, right.bits))
                  : from_number(type, formula.real({to_number(a.type, left.bits),
                                                    to_number(b.type, right.bits),
                                                    accumulates ? to_number(type, old[at].bits) : 0,
                                                    parameter, type}));
        result.inherit(left);
        result.inherit(right);
        if (accumulates) result.inherit(old[at]);
      }
      values[at] = result;
    }
    instruction.write(destination, runs, values);
  }
}

}  // namespace

void elementwise(const char* call, Lanes lanes, Operand destination, Operand a, Operand b) {
  Instruction instruction(CK_CALLER, call, Pipe::kVector);
  const Sweep sweep(instruction, lanes, destination.type);
  for (const Operand& source : {a, b}) check_repeats_apart(instruction, sweep, destination, source);
  apply(instruction, sweep, destination, a, b, 0);
}

void lane_function(const char* call, int64_t count, Operand destination, Operand a, Operand b,
                   Operand scratch, double parameter) {
  Instruction instruction(CK_CALLER, call, Pipe::kVector);
  const Sweep sweep(instruction, {Lanes::kCount, count, nullptr, 1}, destination.type);
  check_lane_function(instruction, count, destination, a, b, scratch);
  apply(instruction, sweep, destination, a, b, parameter);
}

void count_up(const char* call, int64_t count, Operand destination, double first, double step) {
  Instruction instruction(CK_CALLER, call, Pipe::kVector);
  instruction.require(destination.type, kArithmetic);
  instruction.require_aligned(destination);
  require_range(CK_CALLER, call, "count", count, 0, unified_buffer_bytes());
  Values values(count);
  for (int64_t at = 0; at < count; ++at) {
    values[at].bits = from_number(destination.type, first + at * step);
  }
  instruction.write(destination, elements(destination, 0, count), values);
}

void cast(Lanes lanes, Operand destination, Operand source, Round mode) {
  Instruction instruction(CK_CALLER, "Cast", Pipe::kVector);
  const Type from = source.type, to = destination.type;
  require_cast(instruction, from, to, mode);
  instruction.require_aligned(destination);
  instruction.require_aligned(source);
  const bool dequantizes = from == Type::kInt32 && to == Type::kHalf;

  const Sweep sweep(instruction, lanes, size_of(from) > size_of(to) ? from : to);
  check_repeats_apart(instruction, sweep, destination, source);
  for (int64_t pass = 0; pass < sweep.passes(); ++pass) {
    Values values = instruction.read(source, sweep.runs(source, pass));
    for (Lane& lane : values) {
      double number = to_number(from, lane.bits);
      if (from == to) number = round_to_whole(number, mode);
      if (dequantizes) number *= instruction.self.dequantize_scale;
      Lane result{from_number(to, number, dequantizes ? Round::kEven : mode), 0, 0};
      result.inherit(lane);
      lane = result;
    }
    instruction.write(destination, sweep.runs(destination, pass), values);
  }
}

void set_dequantize_scale(float scale) { core().dequantize_scale = scale; }

}  // namespace __ck::ascend
