// A bounded grid, run a generation at a time on flat tiles. Before each generation, the cells along
// its edges are copied to where they are seen from the other side. Afterwards, all that is outside
// the grid is cleared.
//
// Places are counted in cells, from the centre of the root.
#pragma once

#include "tiles/field.hpp"

namespace hashlife {

// Some cells at an edge of a grid, and where they are seen from the other side.
struct Seam {
  // The cell (x, y) is seen at (ax + by + u, cx + dy + v).
  struct Map {
    int64_t a, b, u;
    int64_t c, d, v;
  };

  Field::Rectangle cells;
  Map map;
};

struct SteppedGrid {
  Square square;
  uint64_t age;  // How many generations were run.
};

// Runs a grid for so many generations, in which the two rules take turns. It stops short after a
// generation that leaves a live cell in `watched`.
SteppedGrid stepped_on_grid(Store& store, Square centred, const VectorPath& path,
                            std::array<const Rule*, 2> rules, Field::Rectangle grid,
                            std::span<const Seam> seams, Field::Rectangle watched,
                            uint64_t generations);

}  // namespace hashlife
