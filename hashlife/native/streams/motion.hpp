// Seeing ships move, by running a few leaves for one period. Nothing here changes the store.
//
// A *ship* here repeats in kShipPeriod (four) generations, and goes along one of the axes in kAxes.
// An axis is the (dx, dy) by which a ship that goes *forwards* along it moves in that period.
#pragma once

#include <optional>

#include "leaf/leaf_step.hpp"
#include "store/store.hpp"
#include "streams/flow.hpp"

namespace hashlife {

// When a square of this level takes a whole stride, its ships that go forwards are sorted into a
// layer of their own. That stride is 16 periods, and a leaf is 16 cells wide. So in the stride a
// ship moves by exactly (dx, dy) leaves.
inline constexpr int kSortingLevel = 8;

// The leaves of a square, by row and column.
template <int kLevel>
struct LeafGrid {
  static constexpr int kSide = 1 << (kLevel - kLeafLevel);

  LeafGrid(const Store& store, Id square) { fill<kLevel>(store, square, 0, 0); }

  Id ids[kSide][kSide] = {};

 private:
  // Enters the leaves of a part of the square, whose top-left leaf is in column x and row y.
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
  int axis;  // An index into kAxes.
  bool is_forwards;
  int x, y;
};

class Motion {
 public:
  Motion(const Store& store, const Rule& rule, const VectorPath& path)
      : store_(store), rule_(rule), path_(path) {}

  // The flow of a square of four leaves. A mistake here would give wrong cells, whereas the next
  // two functions only guess, and affect only speed.
  Flow flow_of(const Quad& leaves, Axis axis) const;

  // The cells of a leaf that belong to ships going forwards. `before` is the whole square as it was
  // one whole stride earlier, and the leaf's place in that square is column x and row y.
  Cells forward_ships(const Cells& leaf, const LeafGrid<kSortingLevel>& before, int x, int y) const;

  // The course of some ship in the middle one of 3x3 leaves, if that leaf has a ship. The leaves
  // are in reading order, and the course's x and y are measured from the middle one's corner.
  std::optional<Course> course_of(const std::array<Id, 9>& leaves) const;

 private:
  const Store& store_;
  const Rule& rule_;
  const VectorPath& path_;
};

}  // namespace hashlife
