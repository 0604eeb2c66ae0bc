// Steps a few cells of any rule of many states, for the ash analysis.
//
// Both functions lay their cells out as leaves, and use the rule's step of base squares. So each
// family of rules is written only once, in leaf/state_step.cpp.
#pragma once

#include "leaf/leaf_step.hpp"

namespace hashlife {

// The planes of a small tile's input (leaf/small_tile.hpp). Plane i has bit i of each state.
struct InputPlanes {
  uint32_t (*rings)[SmallTile::kRing];
  int count;
  const uint8_t* places;  // For each row of the input, from the top, its index in a ring.
};

// Advances an input in place, by one generation or two. Only its middle 28x28 cells mean anything
// afterwards. Returns the cost, in steps of a small tile of two states.
uint64_t step_input(const StateRule& rule, InputPlanes input, int generations);

// The states of 3x3 cells. From index 8 down, they are NW N NE W centre E SW S SE.
using NineStates = std::array<uint8_t, 9>;

// The next state of the centre.
uint8_t next_state_of(const StateRule& rule, const NineStates& cells);

}  // namespace hashlife
