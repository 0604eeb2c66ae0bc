// How full each pixel of a picture is. The walk only reads the tree.
//
// It goes down to *units*: squares of the tree that are as large as a pixel, but no smaller than a
// leaf and no larger than the root. Pixels need not line up with them. Every unit is then cut in
// the same place, and shares out its cells between neighbouring pixels.
#pragma once

#include "store/bits.hpp"
#include "store/store.hpp"

namespace hashlife {

// The columns, or the rows, that a picture shows of a square.
struct ShownRange {
  Bits first;     // The first cell shown, counted from the square's edge.
  Bits last;      // The last cell shown.
  int64_t units;  // How many units those cells lie in.
  Bits cut;       // The first cell of a unit at which a pixel begins.
  int64_t pixel;  // The pixel that begins at the first unit's cut. It may be just off the picture.
};

template <class Pixel>
struct Grid {
  Pixel* pixels;
  int64_t width, height;
};

// Adds to each pixel the share of its 2^pixel_level square that is alive, which is above zero if
// any cell is. Cells of many states count by their 256 `weights`, if those are given. It may throw
// StoreFull, for the memory of its counts.
template <class Pixel>
void paint(Store& store, Square square, int pixel_level, const ShownRange& across,
           const ShownRange& down, Grid<Pixel> grid, const float* weights = nullptr);

}  // namespace hashlife
