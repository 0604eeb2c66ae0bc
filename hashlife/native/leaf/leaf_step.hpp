// A rule, and its steps on a few cells: base squares, wide squares, tiles and small tiles.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "leaf/circuit.hpp"
#include "leaf/small_tile.hpp"
#include "store/node.hpp"

namespace hashlife {

inline constexpr int kBaseLevel = kLeafLevel + 1;
inline constexpr int kBaseGenerations = 8;

// A tile is what a window still decides after a step of so many generations.
inline constexpr int kWindowSide = 64, kTileGenerations = 4;
inline constexpr int kTileSide = kWindowSide - 2 * kTileGenerations;

struct alignas(64) Tile {
  uint64_t rows[kTileSide];
};

// A tile of a Generations rule may have a bit of each cell in each of several planes, which then
// lie so many tiles apart.
inline constexpr int kMostPlanes = 9, kPlaneStride = 32;

// The columns of a tile that a step has changed: in any row, and in the rows that the next step's
// other windows will see.
struct TileChange {
  uint64_t columns, rim_columns;
};

// The columns and rows of blocks, a bit for each, in which a tile or a window has changed.
struct alignas(4) ChangedBlocks {
  uint16_t columns, rows;
};

// Overwrites a tile with the centre of a window on four others (NW, NE, SW, SE). The first takes
// the window in their north-west corner, and the second that in their south-east. A step of blocks
// is told where the window has changed, and answers with where the tile has.
using TileSteps = TileChange (*[2])(const Circuit& rule, const Tile* const* four, int generations,
                                    Tile& tile, ChangedBlocks& blocks);

struct VectorSteps {
  // Steps `count` squares, each given as four ids into `leaves`, and gives the leaf at the centre.
  void (*base)(const Circuit& rule, const Leaf* leaves, const Quad* squares, size_t count,
               int generations, Cells* centres);

  // Takes a square of the level above, given as its four quarters, a whole stride at once. Gives
  // the four leaves of its centre, and the population of that before each generation.
  void (*counted)(const Circuit& rule, const Leaf* leaves, const Quad* quarters, Cells* centre,
                  uint32_t* populations);

  TileSteps tile;

  // Steps small tiles: from phase 0, from phase 1, and from phase 1 with a count of the changes.
  void (*small_tiles[3])(const Circuit& rule, SmallStep& step);
};

// One instruction set's steps.
struct VectorPath {
  const char* name;
  int lanes;  // Of 32 bits, in a vector of a base square or a small tile.
  VectorSteps life, simple_rule, intricate_rule;
  TileSteps tile_of_planes;
};

extern const VectorPath kPortablePath, kAvx2Path, kAvx512Path;

// The paths that this processor can run, best first.
std::vector<const VectorPath*> usable_paths();

enum class StateFamily { kGenerations, kMarks, kTreeOfFour, kTreeOfEight };

// What the steps of many states are given in place of a mere circuit. They take base squares and
// tiles only.
struct StateRule : Circuit {
  int states = 2, planes = 1;
  StateFamily family;

  // Where a two-state rule decides: its table, the bits of its neighbours, and in Generations a
  // cell's next state by what that decides.
  bool lives[kNeighbourhoods];
  uint32_t neighbourhood;
  uint8_t next[2][256];

  // Nodes of one entry for each state, with the root last. An entry is the place of a node, or at
  // last a state. The way down is by NW NE SW SE (with eight neighbours), N W E S and the centre.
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

  // A rule of many states is known by 512 bits of `identity`. Its first and last are then set, as
  // they are in no table.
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
  int cost() const { return is_life_ ? 24 : std::min(circuit_.cost, Circuit::kTablesCost); }

  // Whether the next state is the parity of some of the nine cells.
  bool is_linear() const { return is_linear_; }

  bool lives(uint32_t neighbourhood) const {
    return table_[neighbourhood / 256].rows[neighbourhood / 16 % 16] >> neighbourhood % 16 & 1;
  }

  const RuleTable& table() const { return table_; }

  // Life has gates of its own, so its circuit is empty.
  const Circuit& circuit() const { return circuit_; }

 private:
  RuleTable table_{};
  StateRule circuit_{};
  bool is_life_ = true, is_linear_ = true;
};

}  // namespace hashlife
