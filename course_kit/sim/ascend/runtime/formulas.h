// What each lane-by-lane instruction computes, and the types that a 910B has it for.
#pragma once

#include <string_view>

#include "elements.h"

namespace __ck::ascend {

struct Inputs {
  double a, b;
  double old;  // the destination's value
  double parameter;
  Type type;  // the destination's
};

struct Formula {
  enum Trait { kPlain, kReadsDestination, kMove, kBitwise };

  TypeSet types;
  double (*real)(const Inputs&);
  // Wraps around. Without it, integers go through `real` and saturate.
  uint64_t (*whole)(uint64_t a, uint64_t b) = nullptr;
  Trait trait = kPlain;
};

const Formula& formula_for(std::string_view call);

// As the vector unit has them: a NaN in either gives NaN.
inline double larger(double a, double b) { return a != a || a > b ? a : b; }
inline double smaller(double a, double b) { return a != a || a < b ? a : b; }

}  // namespace __ck::ascend
