#include "chip_types.h"

#include <unordered_map>

#include "chip.h"

namespace __ck::ascend {
namespace {

constexpr TypeSet kHalf = any_of(Type::kHalf), kFloat = any_of(Type::kFloat);
constexpr TypeSet kBfloat16 = any_of(Type::kBfloat16);
constexpr TypeSet kInt8 = any_of(Type::kInt8), kUint8 = any_of(Type::kUint8);
constexpr TypeSet kInt16 = any_of(Type::kInt16), kUint16 = any_of(Type::kUint16);
constexpr TypeSet kInt32 = any_of(Type::kInt32), kUint32 = any_of(Type::kUint32);
constexpr TypeSet kInt64 = any_of(Type::kInt64);
constexpr TypeSet kInts8 = kInt8 | kUint8, kIntegers = kInts8 | kWords;
constexpr TypeSet kEvery = kMovable | kInts8;

TypeSet in_table(const std::unordered_map<std::string_view, TypeSet>& table,
                 std::string_view call) {
  const auto found = table.find(call);
  return found == table.end() ? 0 : found->second;
}

// Elements of 64 bits are left out, since the model refuses them.
TypeSet added_by_950(std::string_view call) {
  static const std::unordered_map<std::string_view, TypeSet> kAdded = {
      {"Add", kEvery},
      {"Sub", kEvery},
      {"Max", kEvery},
      {"Min", kEvery},
      {"Adds", kInts8 | kBfloat16},
      {"Maxs", kInts8 | kBfloat16},
      {"Mins", kInts8 | kBfloat16},
      {"Mul", kMovable},
      {"Muls", kBfloat16},
      {"Div", kWords},
      {"Abs", kInt8 | kInt16 | kInt32},
      {"Axpy", kBfloat16},
      {"FusedMulAdd", kBfloat16},
      {"And", kIntegers},
      {"Or", kIntegers},
      {"Not", kIntegers | kReals},
      {"ShiftLeft", kIntegers},
      {"ShiftRight", kIntegers},
      {"Power", kEvery},
      {"Copy", kEvery},
      {"Duplicate", kEvery},
      {"Gather", kEvery},
      {"Brcb", kEvery},
      {"Compare", kEvery},
      {"CompareScalar", kEvery},
      {"Compares", kEvery},
      {"Select", kEvery},
      {"CreateVecIndex", kInt8},
      {"ReduceMax", kWords},
      {"ReduceMin", kWords},
      {"ReduceRepeat", kWords},
      {"WholeReduceSum", kWords},
      {"WholeReduceMax", kWords},
      {"WholeReduceMin", kWords},
      {"ReduceSum with a pattern", kInt32 | kUint32},
      {"ReduceMax with a pattern", kEvery},
      {"ReduceMin with a pattern", kEvery},
  };
  return in_table(kAdded, call);
}

TypeSet lacked_by_310(std::string_view call) {
  static const std::unordered_map<std::string_view, TypeSet> kLacked = {
      {"ShiftLeft", kEvery},
      {"ShiftRight", kEvery},
      {"Compare", kInt32},
      {"CompareScalar", kInt32},
      {"Compares", kInt32},
      {"SetAtomicType", kInt8 | kInt32},
      {"SetAtomicAdd", kInt8 | kInt32},
      {"SetAtomicMax", kEvery},
      {"SetAtomicMin", kEvery},
      {"ReduceSum with a pattern", kEvery},
      {"ReduceMax with a pattern", kEvery},
      {"ReduceMin with a pattern", kEvery},
      {"ReduceMean with a pattern", kEvery},
  };
  return in_table(kLacked, call) | kBfloat16;
}

constexpr unsigned kExact = 1 << int(Round::kNone), kEven = 1 << int(Round::kEven);
constexpr unsigned kOdd = 1 << int(Round::kOdd), kNamed = (kOdd - 1) & ~kExact;

struct Conversion {
  TypeSet from, to;
  unsigned on_310, on_910, on_950;
};

constexpr Conversion kConversions[] = {
    {kHalf, kFloat, kExact, kExact, kExact},
    {kHalf, kInt16, kEven, kNamed, kNamed},
    {kHalf, kInt32, kNamed, kNamed, kNamed},
    {kHalf, kInts8, (kNamed & ~kEven) | kExact, kNamed | kExact, kNamed | kExact},
    {kHalf, kBfloat16, 0, 0, kNamed},
    {kFloat, kHalf, kExact | kOdd, kNamed | kExact | kOdd, kNamed | kExact | kOdd},
    {kFloat, kFloat | kBfloat16 | kInt16, 0, kNamed, kNamed},
    {kFloat, kInt32 | kInt64, kNamed, kNamed, kNamed},
    {kBfloat16, kFloat, 0, kExact, kExact},
    {kBfloat16, kInt32, 0, kNamed, kNamed},
    {kBfloat16, kHalf, 0, 0, kNamed},
    {kInts8, kHalf, kExact, kExact, kExact},
    {kInt8, kInt16 | kInt32, 0, 0, kExact},
    {kUint8, kUint16 | kUint32, 0, 0, kExact},
    {kInt16, kHalf, kExact, kNamed | kExact, kNamed | kExact},
    {kInt16, kFloat, 0, kExact, kExact},
    {kInt16, kUint8 | kInt32 | kUint32, 0, 0, kExact},
    {kUint16, kUint8 | kUint32, 0, 0, kExact},
    {kInt32, kFloat, kExact, kNamed | kExact, kNamed | kExact},
    {kInt32, kHalf, ~0u, ~0u, ~0u},  // It goes by SetDeqScale, whatever the mode.
    {kInt32, kInt16, kExact, kExact, kExact},
    {kInt32, kInt64, 0, kExact, kExact},
    {kInt32, kUint8 | kUint16, 0, 0, kExact},
    {kUint32, kUint8 | kInt16 | kUint16, 0, 0, kExact},
    {kInt64, kInt32, 0, kExact, kExact},
    {kInt64, kFloat, 0, kNamed, kNamed},
};

}  // namespace

TypeSet types_on_chip(std::string_view call, TypeSet on_910) {
  if (chip_generation() == Generation::k910) return on_910;
  return chip_generation() == Generation::k950 ? on_910 | added_by_950(call)
                                               : on_910 & ~lacked_by_310(call);
}

unsigned cast_modes(Type from, Type to) {
  for (const Conversion& row : kConversions) {
    if (!(row.from & any_of(from) && row.to & any_of(to))) continue;
    const unsigned by_generation[] = {row.on_310, row.on_910, row.on_950};
    return by_generation[int(chip_generation())];
  }
  return 0;
}

}  // namespace __ck::ascend
