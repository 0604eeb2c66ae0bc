// Leaps on flat tiles. Unlike the recursion they pass through the generations in order, so they can
// end at any of them.
#pragma once

#include <optional>

#include "tiles/field.hpp"
#include "tiles/team.hpp"

namespace hashlife {

class TileLeap {
 public:
  // So many generations cannot take a cell out of a field's coordinates.
  static constexpr uint64_t kMostGenerations = uint64_t{1} << (Field::kHighestLevel - 1);

  enum class Status { kGoing, kFinished, kFamiliar, kTooLarge };

  // Unless it is forced, the leap ends once a memo would do better.
  TileLeap(Store& store, Square centred, const Rule& rule, const VectorPath& path,
           uint64_t generations, bool is_forced);

  // The most that tiles may take of a store's memory. The rest is for the tree that they become.
  static size_t most_bytes(const Store& store);

  // Goes on until each thread has done about `slice` ticks, or there is a reason to end.
  Status resume(Store& store, uint64_t slice);

  const Field& field() const { return field_; }
  uint64_t age() const { return age_ << field_.scale(); }

 private:
  Status step_twice(Team& team, uint64_t& ticks);
  bool is_familiar_after(const Tally& sample);

  Field field_;
  const Rule& rule_;
  const VectorPath& path_;
  std::optional<Familiar> familiar_;
  const uint64_t generations_, ticks_per_tile_;
  uint64_t age_ = 0, latest_tiles_ = 0, all_tiles_ = 0;
  int latest_generations_[2] = {-1, -1};
  float novel_tiles_ = 0, sampled_tiles_ = 0;
  Status status_ = Status::kGoing;
};

// A bounded grid, a generation at a time on flat tiles. Before each generation, the cells along its
// edges are copied to where they are seen from the other side. Afterwards all that is outside goes.
//
// The cell (x, y) of a rectangle shows at (ax + by + u, cx + dy + v). Places are counted in
// cells, from the centre of the root.
struct Seam {
  Field::Rectangle cells;
  std::array<int64_t, 6> map;  // a, b, u, c, d, v
};

struct SteppedGrid {
  Square square;
  uint64_t age;
};

// The two rules take turns. It stops short after a generation that leaves a cell in `watched`.
SteppedGrid stepped_on_grid(Store& store, Square centred, const VectorPath& path,
                            std::array<const Rule*, 2> rules, Field::Rectangle grid,
                            std::span<const Seam> seams, Field::Rectangle watched,
                            uint64_t generations);

}  // namespace hashlife
