// The tiles of 28x28 cells on which the ash analysis runs a small pattern, and one step of them.
//
// A tile has two phases, on grids that lie two cells apart along the diagonal. The step from a
// phase reads an *input* of 32x32 cells: the tile, and the nearest four rows and columns of three
// neighbours. It overwrites the other phase with the middle of that input, up to two generations
// on. Where an input has not changed, neither would its result, so that tile *sleeps* through the
// step. The rest are *awake*.
//
//        from phase 0            from phase 1
//       +--------+-+            +-+--------+
//       |        | |            +-+--------+
//       |  tile  |E|            | |        |
//       |        | |            |W|  tile  |
//       +--------+-+            | |        |
//       +--------+-+            +-+--------+
//
// The gates that compute a generation treat the input's 32 rows as a *ring*, in which row 0 follows
// row 31. So the neighbours' rows can go in the four spare places, and the tile's own never move.
// Each phase is stored as a whole ring, which is zero outside the tile:
//
//   Phase   The tile's rows   Its bits in a row
//   0       0 to 27           0 to 27
//   1       2 to 29           4 to 31
//
// In a rule of many states, those rings say which cells are not empty. The states themselves are in
// further rings, called *planes*, each of which has one bit of every cell.
#pragma once

#include <cstddef>
#include <cstdint>

namespace hashlife {

struct Circuit;

struct alignas(64) SmallTile {
  static constexpr int kRing = 32;  // The rows of an input.
  static constexpr int kRim = 4;    // The rows or columns that are read from a neighbour.
  static constexpr int kSide = kRing - kRim;
  static constexpr int kMostGenerations = kRim / 2;

  // The neighbours that a step reads are also those that its changes wake. They are to the
  // south-east for phase 0, and to the north-west for phase 1. So kOver is the tile below in phase
  // 0, and the tile above in phase 1.
  enum Neighbour { kBeside, kOver, kDiagonal, kNeighbours };

  // The first index of each array is the phase. The rows are stored as the gates load them, one
  // vector after another. With V vectors, lane i of vector j is row V*i + j.
  using Phases = uint32_t[2][kRing];
  Phases rows;
  Phases* planes;                         // In a rule of two states there are none.
  SmallTile* neighbours[2][kNeighbours];  // An empty tile stands in for any that does not exist.
  bool is_awake[2];
  uint8_t absent[2];  // A bit for each neighbour that does not exist.
  uint8_t woke;       // A bit for each neighbour whose input the last step changed, even if absent.
};

// What a step of small tiles is given, and what it gives back.
struct SmallStep {
  SmallTile* const* awake;  // The tiles to be stepped.
  size_t awake_count;

  // The list of tiles that are awake for the next step, which this step adds to. The step may write
  // just past the list's end, so there must be room for all the tiles and one more.
  SmallTile** woken;
  size_t woken_count;

  int generations;
  int planes;

  // The work that it took beyond one step of a tile of two states for each tile, in such steps.
  uint64_t extra_cost = 0;

  bool wakes_absent = false;  // Whether it would have woken a tile that does not exist yet.

  // How many cells this step turned on and off in the phase that it overwrote. A cell that went
  // from one state to another counts as both. Only SmallSteps::counted gives these.
  uint64_t born = 0;
  uint64_t died = 0;
};

using SmallTilesStep = void (*)(const Circuit& rule, SmallStep& step);

struct SmallSteps {
  SmallTilesStep from_phase[2];
  SmallTilesStep counted;  // The step from phase 1, with a count of the births and deaths.
};

}  // namespace hashlife
