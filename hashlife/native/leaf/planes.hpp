// The step of a Generations rule on *planes*, each of which holds one bit of every cell. Like the
// gates that it uses, it is compiled once for each instruction set.
#pragma once

#include "leaf/gates.hpp"
#include "leaf/leaf_step.hpp"

namespace hashlife {
namespace {

// One generation of a Generations rule. The first plane has the live cells, and the rest count, in
// binary, the generations since each of the dying was alive.
template <class Gates, int kPlanes = 2, class Vector, int kVectors>
void step_planes(const StateRule& rule, Vector (*planes)[kVectors]) {
  // Each number of planes is compiled apart, so that the loops over them unroll.
  if constexpr (kPlanes < kMostPlanes)
    if (rule.planes > kPlanes) return step_planes<Gates, kPlanes + 1>(rule, planes);
  Vector before[kVectors];
#pragma GCC unroll 32
  for (int j = 0; j < kVectors; ++j) before[j] = planes[0][j];
  Gates::template step<kVectors>(rule, planes[0], 1);
  const uint64_t last_age = uint64_t(rule.states - 2);
#pragma GCC unroll 1
  for (int j = 0; j < kVectors; ++j) {
    // No age is above the last, so a cell is at that age if it has all of that age's bits.
    Vector dying{};
    Vector at_last_age = ~Vector{};
    for (int plane = 1; plane < kPlanes; ++plane) {
      const bool is_in_last_age = (last_age >> (plane - 1)) & 1;
      const Vector ignored = is_in_last_age ? Vector{} : ~Vector{};
      dying |= planes[plane][j];
      at_last_age &= planes[plane][j] | ignored;
    }
    // The dying and the newly dead grow one older, and no cell is born where one is dying.
    Vector carry = dying | (before[j] & ~planes[0][j]);
    planes[0][j] &= ~dying;
    for (int plane = 1; plane < kPlanes; ++plane) {
      const Vector bit = planes[plane][j];
      planes[plane][j] = (bit ^ carry) & ~at_last_age;
      carry &= bit;
    }
  }
}

}  // namespace
}  // namespace hashlife
