// A rule, and its steps on a few cells: base squares, wide squares, tiles and small tiles.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "leaf/circuit.hpp"
#include "leaf/small_tile.hpp"
#include "store/node.hpp"
#include "store/states.hpp"

namespace hashlife {

// The recursion ends at a *base square* of four leaves. Its whole stride is eight generations.
inline constexpr int kBaseLevel = kLeafLevel + 1;
inline constexpr int kBaseGenerations = 8;

// A step of a tile reads a wide square of 64x64 cells, its *input*. The tile is what that still
// decides after kTileGenerations. The *rim* is the rows or columns of a tile that lie in the
// input of a neighbour.
inline constexpr int kWideSide = 64;
inline constexpr int kTileGenerations = 4;
inline constexpr int kTileRim = 2 * kTileGenerations;
inline constexpr int kTileSide = kWideSide - kTileRim;

struct alignas(64) Tile {
  uint64_t rows[kTileSide];
};

// An input lies on four tiles: in their north-west corner for the step from phase 0, and in their
// south-east corner for the step from phase 1. These numbers hold for rows and for columns alike.
template <int kPhase>
struct TileInput {
  static constexpr int kCorner = kPhase == 0 ? 0 : kTileSide - kTileRim;  // In the first tile.
  static constexpr int kInFirstTile = kTileSide - kCorner;

  // Where the rim begins, in the tile that the step writes.
  static constexpr int kRimBegin = kPhase == 0 ? kTileSide - kTileRim : 0;
};

// A tile of a Generations rule may have a bit of each cell in each of several planes. The planes of
// a tile lie kPlaneStride tiles apart in memory.
inline constexpr int kMostPlanes = 9;
inline constexpr int kPlaneStride = 32;

// The columns of a tile that a step has changed, a bit for each.
struct TileChange {
  uint64_t columns;      // In any row.
  uint64_t rim_columns;  // In the rows of the rim.
};

// The columns and rows of blocks, a bit for each, in which a tile or an input has changed.
struct alignas(4) ChangedBlocks {
  uint16_t columns, rows;
};

// Overwrites a tile with the centre of its input, which lies on `four` others (NW, NE, SW, SE). If
// the cells are blocks, `blocks` says where the input has changed, and is set to where the tile
// has.
using TileStep = TileChange (*)(const Circuit& rule, const Tile* const* four, int generations,
                                Tile& tile, ChangedBlocks& blocks);

using SmallTilesStep = void (*)(const Circuit& rule, SmallStep& step);

// The steps of one kind of rule on one instruction set.
struct VectorSteps {
  // Steps `count` base squares, each given as four ids into `leaves`, and gives the leaf at the
  // centre of each.
  void (*base)(const Circuit& rule, const Leaf* leaves, const Quad* squares, size_t count,
               int generations, Cells* centres);

  // Advances a wide square, given as its four quarters, by a whole stride. It gives the four leaves
  // of its centre, and the population of that centre before each generation.
  void (*counted)(const Circuit& rule, const Leaf* leaves, const Quad* quarters, Cells* centre,
                  uint32_t* populations);

  // These two have a step from each phase.
  TileStep tile[2];
  SmallTilesStep small_tiles[2];

  // The step from phase 1, with a count of the births and deaths.
  SmallTilesStep small_tiles_counted;
};

// One instruction set's steps.
struct VectorPath {
  const char* name;
  int lanes;  // Of 32 bits, in a vector of a base square or a small tile.
  VectorSteps life;
  VectorSteps simple_rule;     // For a rule whose circuit is quicker than its tables.
  VectorSteps intricate_rule;  // For any other rule of two states.
  TileStep tile_of_planes[2];  // For Generations, from each phase.
};

extern const VectorPath kPortablePath, kAvx2Path, kAvx512Path;

// The paths that this processor can run, best first.
std::vector<const VectorPath*> usable_paths();

enum class StateFamily { kGenerations, kMarks, kTreeOfFour, kTreeOfEight };

// What the steps of many states are given in place of a mere circuit. They take base squares and
// tiles only.
struct StateRule : Circuit {
  int states = 2;
  int planes = 1;
  StateFamily family;

  // In Generations and in rules with marks, a two-state rule decides which cells are alive.
  bool lives[kNeighbourhoods];   // That rule's table.
  uint32_t neighbourhood;        // The bits of a neighbourhood's number that are neighbours.
  uint8_t next[2][kMostStates];  // In Generations, a cell's next state, by `lives` and its state.

  // A decision tree, whose nodes have one entry for each state. The root is the last node. An entry
  // is the place of another node, or at the bottom the next state. The way down is by the cells NW
  // NE SW SE (if there are eight neighbours), then N W E S, and then the centre.
  std::vector<uint32_t> tree;
};

const VectorSteps& steps_of(StateFamily family);

// A rule's 512 entries as bits, which just fill two leaves. The kernel knows a rule by these alone.
using RuleTable = std::array<Cells, 2>;

class Rule {
 public:
  // `next[n]` is nonzero where neighbourhood n gives a live cell. If the empty one does, the full
  // one must not, and the rule may be run only for even numbers of generations.
  explicit Rule(const std::string& next);

  // A rule of many states is known by 512 bits of `identity`, which take the place of a table. The
  // constructor sets the first and last of those bits, as no real table has both of them set.
  Rule(const std::string& identity, int states, StateFamily family, const std::string& next,
       uint32_t neighbourhood, std::vector<uint32_t> tree);

  bool has_states() const { return circuit_.states > 2; }

  // How many planes its tiles may have. With one, they have the bits of the tree as they are.
  int planes() const { return circuit_.planes; }

  // Whether cells are bits, and empty space stays empty.
  bool is_plain() const { return !lives(0); }

  const VectorSteps& steps_on(const VectorPath& path) const {
    if (has_states()) return steps_of(circuit_.family);
    if (is_life_) return path.life;
    return circuit_.cost < Circuit::kTablesCost ? path.simple_rule : path.intricate_rule;
  }
  void step(const VectorPath& path, const Leaf* leaves, const Quad* squares, size_t count,
            int generations, Cells* centres) const {
    steps_on(path).base(circuit_, leaves, squares, count, generations, centres);
  }

  // About how many instructions a vector takes for a generation.
  int cost() const { return is_life_ ? kLifeCost : std::min(circuit_.cost, Circuit::kTablesCost); }

  // Whether the next state is the parity of some of the nine cells.
  bool is_linear() const { return is_linear_; }

  bool lives(uint32_t neighbourhood) const {
    return table_[neighbourhood / 256].rows[neighbourhood / 16 % 16] >> neighbourhood % 16 & 1;
  }

  const RuleTable& table() const { return table_; }

  // Life has gates of its own, so its circuit is empty.
  const Circuit& circuit() const { return circuit_; }

 private:
  static constexpr int kLifeCost = 24;

  void set_entry(uint32_t neighbourhood);

  RuleTable table_{};
  StateRule circuit_{};
  bool is_life_ = false;
  bool is_linear_ = false;
};

}  // namespace hashlife
