// The vector instructions that fold many lanes into one.
#include <cmath>

#include "formulas.h"
#include "overlap.h"
#include "scratch.h"

namespace __ck::ascend {
namespace {

constexpr double kLargestHalf = 65504;

struct Folded {
  Lane value;
  int64_t at;  // of the first lane that holds a maximum or minimum
};

Lane add(Type type, const Lane& a, const Lane& b) {
  double sum = to_number(type, a.bits) + to_number(type, b.bits);
  // The reduction unit saturates a half where Add would overflow.
  if (type == Type::kHalf && std::isfinite(sum)) sum = std::clamp(sum, -kLargestHalf, kLargestHalf);
  Lane result{from_number(type, sum), 0, 0};
  result.inherit(a);
  result.inherit(b);
  return result;
}

// Neighbours first, rounding at each level, as the hardware does.
Lane tree_sum(Type type, const Lane* lanes, int64_t count) {
  if (count == 1) return lanes[0];
  const int64_t left = int64_t(1) << (63 - __builtin_clzll(count - 1));
  return add(type, tree_sum(type, lanes, left), tree_sum(type, lanes + left, count - left));
}

Lane sum(Type type, const Lane* lanes, int64_t count) {
  const int64_t width = kRepeatBytes / size_of(type);
  Lane total = tree_sum(type, lanes, std::min(count, width));
  for (int64_t at = width; at < count; at += width) {
    total = add(type, total, tree_sum(type, lanes + at, std::min(count - at, width)));
  }
  return total;
}

Folded fold_lanes(Fold fold, Type type, const Lane* lanes, int64_t count) {
  if (fold == Fold::kSum || fold == Fold::kMean) {
    Lane total = sum(type, lanes, count);
    if (fold == Fold::kMean) total.bits = from_number(type, to_number(type, total.bits) / count);
    return {total, 0};
  }
  Folded best{{lanes[0].bits, 0, 0}, 0};
  for (int64_t at = 0; at < count; ++at) {
    const double kept = to_number(type, best.value.bits), next = to_number(type, lanes[at].bits);
    const double winner = fold == Fold::kMax ? larger(kept, next) : smaller(kept, next);
    if (winner != kept && !std::isnan(kept)) best.value.bits = lanes[at].bits, best.at = at;
    best.value.inherit(lanes[at]);
  }
  return best;
}

Lane index_lane(const Folded& folded, int64_t index) {
  return {uint64_t(index), folded.value.junk, folded.value.origin};
}

// ReduceMax and ReduceMin keep a value and an index for each repeat. ReduceSum keeps a value,
// and by count nothing at all.
void use_work_tensor(Instruction& instruction, const Operand& work, Fold fold, const Sweep& sweep,
                     int64_t count) {
  if (fold == Fold::kSum && sweep.by_count()) return;
  const int64_t repeats =
      sweep.by_count() ? (count + sweep.width() - 1) / sweep.width() : sweep.passes();
  const int64_t bytes = repeats * (fold == Fold::kSum ? 1 : 2) * size_of(work.type);
  instruction.require_aligned(work);
  instruction.self.ub.spoil(instruction.access(work, {0, bytes}, true), bytes);
}

Values result_of_repeat(Fold fold, Order order, Type type, const Folded& folded, int64_t index) {
  if (fold == Fold::kSum || order == Order::kValue) return {folded.value};
  if (order == Order::kValueIndex) return {folded.value, index_lane(folded, index)};
  if (order == Order::kIndexValue) return {index_lane(folded, index), folded.value};
  Values wide_index(sizeof(uint32_t) / size_of(type), index_lane(folded, 0));
  wide_index[0].bits = index;
  return wide_index;
}

}  // namespace

void reduce(const char* call, Fold fold, Lanes lanes, Operand destination, Operand source,
            Operand work, bool with_index) {
  Instruction instruction(CK_CALLER, call, Pipe::kVector);
  instruction.require(source.type, kReals);
  instruction.require_aligned(source);
  instruction.require_aligned(destination, size_of(source.type) * (with_index ? 2 : 1));
  const Sweep sweep(instruction, lanes, source.type, unified_buffer_bytes());
  if (!sweep.passes()) return;

  Values partials;
  std::vector<int64_t> indices;
  for (int64_t pass = 0; pass < sweep.passes(); ++pass) {
    const Values values = instruction.read(source, sweep.runs(source, pass));
    const Folded folded = fold_lanes(fold, source.type, values.data(), values.size());
    partials.push_back(folded.value);
    indices.push_back(sweep.by_count() ? folded.at
                                       : pass * sweep.width() + sweep.active(pass)[folded.at]);
  }
  const Folded total = fold_lanes(fold, source.type, partials.data(), partials.size());
  use_work_tensor(instruction, work, fold, sweep, lanes.count);
  instruction.write(destination, elements(destination, 0, with_index ? 2 : 1),
                    {total.value, index_lane(total, indices[total.at])});
}

void reduce_groups(const char* call, Fold fold, Group group, Lanes lanes, Operand destination,
                   Operand source, Order order) {
  Instruction instruction(CK_CALLER, call, Pipe::kVector);
  const Type type = source.type;
  const int size = size_of(type);
  instruction.require(type, kReals);
  instruction.require_aligned(source);
  const Sweep sweep(instruction, lanes, type);
  const int per_group = group == Group::kRepeat  ? sweep.width()
                        : group == Group::kBlock ? kBlockBytes / size
                                                 : 2;
  if (group != Group::kRepeat) order = Order::kValue;
  const int64_t per_result = result_of_repeat(fold, order, type, {}, 0).size();
  const int64_t per_repeat = sweep.width() / per_group * per_result;
  instruction.require_aligned(destination, std::min<int>(kBlockBytes, per_repeat * size));

  for (int64_t pass = 0; pass < sweep.passes(); ++pass) {
    const Values values = instruction.read(source, sweep.runs(source, pass));
    const std::vector<int64_t> active = sweep.active(pass);
    for (size_t begin = 0, end = 0; begin < active.size(); begin = end) {
      const int64_t number = active[begin] / per_group;
      while (end < active.size() && active[end] / per_group == number) ++end;
      const Folded folded = fold_lanes(fold, type, &values[begin], end - begin);
      const int64_t first = pass * destination.repeat_stride * per_repeat + number;
      instruction.write(destination, elements(destination, first, per_result),
                        result_of_repeat(fold, order, type, folded, active[begin + folded.at]));
    }
  }
}

void reduce_rows(const char* call, Fold fold, Operand destination, Operand source, Rows rows,
                 Axis axis, Operand scratch, bool reuses_source) {
  Instruction instruction(CK_CALLER, call, Pipe::kVector);
  const bool down_columns = axis == Axis::kPatternColumns;
  if (axis == Axis::kRows) {
    instruction.require(source.type, kReals);
  } else {
    const bool adds = fold == Fold::kSum || fold == Fold::kMean;
    require_type(CK_CALLER, (call + std::string(" with a pattern")).c_str(), source.type,
                 adds ? any_of(Type::kFloat) : kReals);
  }
  instruction.require_aligned(destination);
  instruction.require_aligned(source);
  require_range(CK_CALLER, call, "rows", rows.count, 1, unified_buffer_bytes());
  require_range(CK_CALLER, call, "n", rows.length, 1, std::min<int64_t>(rows.pitch, INT32_MAX));
  const int size = size_of(source.type);
  const Extent written{destination, (down_columns ? rows.length : rows.count) * size};
  const Extent read{source, ((rows.count - 1) * rows.pitch + rows.length) * size};
  // The vendor forbids it, but a result takes only the place of lanes that have been read.
  if (overlaps(instruction, destination, written.bytes, source, read.bytes))
    shared_operands(instruction, destination).warn();
  check_row_function(instruction, written, read, scratch);
  std::vector<Values> lines;
  for (int64_t row = 0; row < rows.count; ++row) {
    Operand start = source;
    start.tensor.offset += row * rows.pitch * size_of(source.type);
    instruction.require_aligned(start);
    const Values values = instruction.read(start, elements(start, 0, rows.length));
    if (!down_columns) {
      lines.push_back(values);
      continue;
    }
    lines.resize(rows.length);
    for (int64_t column = 0; column < rows.length; ++column)
      lines[column].push_back(values[column]);
  }
  Values results;
  for (const Values& line : lines) {
    results.push_back(fold_lanes(fold, source.type, line.data(), line.size()).value);
  }
  if (reuses_source) instruction.spoil(source, read.bytes);
  instruction.write(destination, elements(destination, 0, results.size()), results);
}

void softmax(Operand destination, Operand sums, Operand maxima, Operand source, Rows rows,
             Operand scratch) {
  Instruction instruction(CK_CALLER, "SoftMax", Pipe::kVector);
  const Type type = source.type;
  instruction.require(type, kReals);
  for (const Operand& operand : {destination, sums, maxima}) instruction.require_aligned(operand);
  require_range(CK_CALLER, "SoftMax", "oriSrcK", rows.length, 1, rows.pitch);
  const int64_t bytes = rows.count * rows.pitch * size_of(type);
  check_row_function(instruction, {destination, bytes}, {source, bytes}, scratch);
  for (int64_t row = 0; row < rows.count; ++row) {
    Operand start = source;
    start.tensor.offset += row * rows.pitch * size_of(type);
    instruction.require_aligned(start);
    Values values = instruction.read(start, elements(start, 0, rows.length));
    const Lane top = fold_lanes(Fold::kMax, type, values.data(), values.size()).value;
    const auto with_value = [&](Type as, double value) {
      return Lane{from_number(as, value), top.junk, top.origin};
    };
    const double largest = to_number(type, top.bits);
    double total = 0;
    for (const Lane& lane : values) total += std::exp(to_number(type, lane.bits) - largest);
    for (Lane& lane : values) {
      lane = with_value(type, std::exp(to_number(type, lane.bits) - largest) / total);
    }
    instruction.write(destination, elements(destination, row * rows.pitch, rows.length), values);
    if (sums.form == Operand::kAbsent) continue;
    const Runs block = {{row * kBlockBytes, kBlockBytes}};
    const int copies = kBlockBytes / size_of(sums.type);
    instruction.write(sums, block, Values(copies, with_value(sums.type, total)));
    instruction.write(maxima, block, Values(copies, with_value(sums.type, largest)));
  }
}

}  // namespace __ck::ascend
