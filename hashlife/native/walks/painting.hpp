// How full each pixel of a picture is. The walk only reads the tree.
//
// It goes down to *units*: squares of the tree that are as large as a pixel, but no smaller than a
// leaf and no larger than the root. Pixels need not line up with them. Along each axis, a unit's
// *cut* is the first place in it at which a pixel begins, and that place is the same in every unit.
// Any cells before the cut belong to the pixel before.
#pragma once

#include "store/bits.hpp"
#include "store/store.hpp"

namespace hashlife {

// The columns, or the rows, that a picture shows of a square.
struct ShownRange {
  Bits first;     // The first cell shown, counted from the square's edge.
  Bits last;      // The last cell shown.
  int64_t units;  // How many units those cells lie in.
  Bits cut;       // How many cells of a unit come before its cut.
  int64_t pixel;  // The pixel that begins at the first unit's cut. It may be just off the picture.
};

// A picture's pixels, row by row.
template <class Pixel>
struct Grid {
  Pixel* pixels;
  int64_t width, height;
};

// Fills a grid of zeros with the share of each pixel that is alive. A pixel is 2^pixel_level cells
// wide, and its share is above zero if any of them is alive. `weights`, if given, says how much a
// cell counts for in each of the 256 states, and is 0 for state 0. This throws StoreFull if there
// is no room to remember the squares that it has counted.
template <class Pixel>
void paint(Store& store, Square square, int pixel_level, const ShownRange& across,
           const ShownRange& down, Grid<Pixel> grid, const float* weights = nullptr);

}  // namespace hashlife
