// A leap that also gathers every arrangement that occurs on its way.
//
// An *arrangement* is a 3x3 block of cells, as a number with a bit for each live one, from 256 for
// the north-west cell down to 1 for the south-east. Looking one up in the rule's table gives the
// middle cell's next state.
//
// The leap is the usual recursion, with a memo of its own, and with base squares that are stepped
// by such lookups. A square that is in the memo has had its arrangements gathered already, so the
// cost follows the distinct squares of the history, and not its cells or generations.
//
// The *background* is the space far from the pattern. Where that is alive, a square holds the dead
// cells. Arrangements are always of the cells as they really are.
#pragma once

#include <bitset>
#include <string>
#include <vector>

#include "store/states.hpp"
#include "store/store.hpp"

namespace hashlife {

class Gatherer {
 public:
  static constexpr int kArrangements = 512;

  // `table` is nonzero for each arrangement that gives a live cell. With more than two `states` the
  // rule is a Generations rule, in which a neighbour is alive if it is in one of `live_states`. A
  // cell in state 2 or above then takes no notice of its neighbours, and so adds no arrangement.
  Gatherer(const std::string& table, int states, const std::vector<uint8_t>& live_states);

  // Advances a square by 2^generations_log2 generations, and returns a later one that has the same
  // centre. This must be run within Store::with_room.
  Square leap(Store& store, Square centred, int generations_log2, bool is_background_alive);

  // The arrangements that the leaps have met, in rising order. The background's own may be missing.
  std::vector<int> gathered() const;

 private:
  struct Leaping;

  Cells centre_after(const Store& store, const Quad& leaves, int generations, bool background);
  Cells states_after(const Store& store, const Quad& leaves, int generations, bool background);
  uint8_t next_middle(unsigned patch, bool background);
  bool look_up(unsigned held, bool background);
  bool next_background(bool background) const;

  std::bitset<kArrangements> table_;
  int states_;
  std::bitset<kMostStates> is_live_;
  std::bitset<kArrangements> gathered_;

  // A *patch* is 4x4 cells, as four bits for each row from the north. For each background and
  // patch, this has the next generation of the middle 2x2 cells, or 0 if the patch is yet to be
  // met.
  std::array<std::array<uint8_t, 1 << 16>, 2> next_middles_{};

  // The results are kept from one leap to the next, until a collection changes the ids.
  FlatMap<uint64_t, Id> results_;
  uint64_t collections_ = 0;  // How many the store had made at the last leap.
};

}  // namespace hashlife
