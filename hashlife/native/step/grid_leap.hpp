// A bounded grid, run a generation at a time on flat tiles. Where two edges are joined, the cells
// along each are neighbours of those along the other. So before each generation, they are copied to
// just outside the other edge. Afterwards, all that is outside the grid is cleared.
//
// Places are counted in cells, from the centre of the root.
#pragma once

#include "tiles/field.hpp"

namespace hashlife {

// Some cells at an edge of a grid, and the place outside the grid to which they are copied.
struct Seam {
  // The cell (x, y) is copied to (ax + by + u, cx + dy + v).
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

// Runs the cells of `centred` on a grid, for the given number of generations. It stops short after
// a generation that leaves a live cell in `watched`.
//
// The two rules take turns, beginning with the first. They differ only for a rule that strobes,
// whose empty space is alive in odd generations. `path` chooses the width of vector to use.
SteppedGrid stepped_on_grid(Store& store, Square centred, const VectorPath& path,
                            std::array<const Rule*, 2> rules, Field::Rectangle grid,
                            std::span<const Seam> seams, Field::Rectangle watched,
                            uint64_t generations);

}  // namespace hashlife
