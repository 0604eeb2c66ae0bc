// Seeing ships move, by running a few leaves for one period. Nothing here changes the store.
#pragma once

#include <optional>

#include "leaf/leaf_step.hpp"
#include "store/store.hpp"
#include "streams/flow.hpp"

namespace hashlife {

// Squares of this level are sorted into layers as they take a whole stride. In that time a ship
// moves by whole leaves, as many as it moves cells in its period.
inline constexpr int kSortingLevel = 8;

// The leaves of a square, by row and column.
template <int kLevel>
struct LeafGrid {
  static constexpr int kSide = 1 << (kLevel - kLeafLevel);

  LeafGrid(const Store& store, Id square) { fill<kLevel>(store, square, 0, 0); }

  Id ids[kSide][kSide] = {};

 private:
  template <int kPartLevel>
  void fill(const Store& store, Id part, int x, int y) {
    if constexpr (kPartLevel == kLeafLevel) {
      ids[y][x] = part;
    } else if (part != kEmpty) {
      constexpr int kHalf = 1 << (kPartLevel - 1 - kLeafLevel);
      const Quad four = store.children(part);
      fill<kPartLevel - 1>(store, four.nw, x, y);
      fill<kPartLevel - 1>(store, four.ne, x + kHalf, y);
      fill<kPartLevel - 1>(store, four.sw, x, y + kHalf);
      fill<kPartLevel - 1>(store, four.se, x + kHalf, y + kHalf);
    }
  }
};

// Where a ship goes, and one of its cells.
struct Course {
  int axis;
  bool is_forwards;
  int x, y;
};

class Motion {
 public:
  Motion(const Store& store, const Rule& rule, const VectorPath& path)
      : store_(store), rule_(rule), path_(path) {}

  // The flow of a base square. A mistake here would give wrong cells. The next two functions only
  // guess, and affect only speed.
  Flow flow_of(const Quad& leaves, Axis axis) const;

  // The cells of a leaf that belong to ships going forwards. The leaf is what stands in column x
  // and row y of the square `before`, one whole stride later.
  Cells forward_ships(const Cells& leaf, const LeafGrid<kSortingLevel>& before, int x, int y) const;

  // The course of some ship in the middle leaf of a block of 3x3, if it has any.
  std::optional<Course> course_of(const std::array<Id, 9>& leaves) const;

 private:
  const Store& store_;
  const Rule& rule_;
  const VectorPath& path_;
};

}  // namespace hashlife
