// The tile of a small pattern's plane, and one step of the tiles that are awake.
//
// A tile has two phases, on grids that lie two cells apart along the diagonal. The step from a
// phase reads an *input* of 32x32 cells: the tile, and the nearest four rows and columns of three
// neighbours. It overwrites the other phase with the middle of that input, up to two generations
// on. Where an input has not changed, neither would its result, so that tile sleeps.
//
//        from phase 0            from phase 1
//       +--------+-+            +-+--------+
//       |        | |            +-+--------+     The gates take the 32 rows as a ring. So the
//       |  tile  |E|            | |        |     tile's own rows never move: those of phase 0 are
//       |        | |            |W|  tile  |     rows 0 to 27 of the ring, and those of phase 1
//       +--------+-+            | |        |     are rows 2 to 29. The cells of phase 0 are bits
//       +--------+-+            +-+--------+     0 to 27 of a row, and those of phase 1 are bits
//                                                4 to 31. All else is zero.
#pragma once

#include <cstddef>
#include <cstdint>

namespace hashlife {

struct alignas(64) SmallTile {
  static constexpr int kRing = 32;  // The rows of an input.
  static constexpr int kRim = 4;    // The rows or columns that are read from a neighbour.
  static constexpr int kSide = kRing - kRim;
  static constexpr int kMostGenerations = kRim / 2;

  // The neighbours that a step reads are also those that its changes wake. They are to the
  // south-east for phase 0, and to the north-west for phase 1.
  enum Neighbour { kBeside, kOver, kDiagonal, kNeighbours };

  uint32_t rows[2][kRing];  // They are in the order that gates.hpp describes.
  SmallTile* neighbours[2][kNeighbours];
  bool is_awake[2];
  uint8_t absent[2];  // A bit for each neighbour that is only the empty stand-in.
  uint8_t woke;       // A bit for each neighbour that the last step would wake.
};

// What a step of small tiles is given, and what it gives back.
struct SmallStep {
  SmallTile* const* awake;  // The tiles to be stepped.
  size_t awake_count;
  SmallTile** woken;  // The list that it adds to, which has room for one more than there are tiles.
  size_t woken_count;
  int generations;

  bool wakes_absent = false;  // Whether it would have woken a tile that does not exist yet.

  // The changes since the phase was last written. Only a counting step gives these.
  uint64_t born = 0;
  uint64_t died = 0;
};

}  // namespace hashlife
