// A rule, and its steps on a few cells: base squares, wide squares, tiles and small tiles.
//
// The first three are defined below. A small tile has 28x28 cells, and serves the ash analysis.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "leaf/base_cube.hpp"
#include "leaf/circuit.hpp"
#include "leaf/growing_tree.hpp"
#include "leaf/neighbourhood_cache.hpp"
#include "leaf/small_tile.hpp"
#include "store/node.hpp"
#include "store/states.hpp"

namespace hashlife {

// The recursion ends at a *base square* of four leaves. Its whole stride is eight generations.
inline constexpr int kBaseLevel = kLeafLevel + 1;
inline constexpr int kBaseGenerations = 8;

// A *wide square* has 64x64 cells. The step of a *tile* reads a wide square, which is its *input*.
// The tile is the middle 56x56 cells, which are all that the input decides after kTileGenerations.
// The *rim* is the eight rows or columns of a tile that also lie in the input of a neighbour.
inline constexpr int kWideSide = 64;
inline constexpr int kTileGenerations = 4;
inline constexpr int kTileRim = 2 * kTileGenerations;
inline constexpr int kTileSide = kWideSide - kTileRim;

struct alignas(64) Tile {
  uint64_t rows[kTileSide];
};

// Tiles lie on two grids, called *phases*, and a step computes a tile of one phase from a 2x2 group
// of the other. The input is in the group's north-west corner for the step from phase 0, and in its
// south-east corner for the step from phase 1. These numbers hold for rows and for columns alike.
template <int kPhase>
struct TileInput {
  // Where the input begins in the group's north-west tile, and how much of it lies in that tile.
  static constexpr int kCorner = kPhase == 0 ? 0 : kTileSide - kTileRim;
  static constexpr int kInFirstTile = kTileSide - kCorner;

  // Where the rim begins, in the tile that the step writes.
  static constexpr int kRimBegin = kPhase == 0 ? kTileSide - kTileRim : 0;
};

// In a Generations rule a cell needs several bits, so a tile has several *planes*. Each plane is a
// Tile that holds one bit of every cell. The planes of a tile lie kPlaneStride Tiles apart in
// memory.
inline constexpr int kMostPlanes = 9;
inline constexpr int kPlaneStride = 32;

// The columns of a tile that a step has changed, a bit for each.
struct TileChange {
  uint64_t columns;      // In any row.
  uint64_t rim_columns;  // In the rows of the rim.
};

// In any other rule of many states, a tile holds each cell as the tree does: as a *block* of 4x4
// bits. These are the columns and rows of blocks, a bit for each, in which a tile or an input has
// changed.
struct alignas(4) ChangedBlocks {
  uint16_t columns, rows;
};

// Advances the input that lies on `four` tiles (NW, NE, SW, SE), and overwrites `tile` with its
// centre. If the cells are blocks, then `blocks` comes in saying where the input has changed, and
// goes out saying where `tile` has changed.
using TileStep = TileChange (*)(const Circuit& rule, const Tile* const* four, int generations,
                                Tile& tile, ChangedBlocks& blocks);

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

  // Replaces the faces of a base cube with the opposite ones. `strobes` says that empty space is
  // alive in the rule's odd generations.
  void (*cube)(const Circuit& rule, bool strobes, BaseCube& cube);

  TileStep tile[2];  // From each phase.
  SmallSteps small_tiles;
};

// A *path* is the steps for all kinds of rule, as they are compiled for one instruction set.
struct VectorPath {
  const char* name;
  int lanes;  // How many 32-bit lanes a vector has, in the step of a base square or a small tile.

  // Life has gates of its own. Any other rule of two states is *simple* if running its circuit of
  // gates is quicker than looking each cell up in tables, and is otherwise *intricate*.
  VectorSteps life;
  VectorSteps simple_rule;
  VectorSteps intricate_rule;

  TileStep tile_of_planes[2];  // For Generations, from each phase.

  // The steps of small tiles in Generations, and in any other rule of many states.
  SmallSteps small_generations;
  SmallSteps small_states;
};

extern const VectorPath kPortablePath, kAvx2Path, kAvx512Path;

// The paths that this processor can run, best first.
std::vector<const VectorPath*> usable_paths();

// The kinds of rule with more than two states. The rules with *marks* are Golly's History and Super
// rules. The last two kinds are those of rule files.
enum class StateFamily { kGenerations, kMarks, kTree, kTable };

// What is remembered of a rule's table. Its tree serves until it is full, which shows that the
// table is intricate. A large tree would be slow to grow and to walk, so the cache then takes over.
struct TableMemo {
  TableMemo(std::shared_ptr<const Transitions> table, size_t tree_bytes)
      : tree(std::move(table), tree_bytes) {}

  GrowingTree tree;
  NeighbourhoodCache cache;
};

// A rule of many states. Every step takes its rule as a Circuit, and the steps for many states cast
// that back to this type. The leap that counts has no such step.
struct StateRule : Circuit {
  int states = 2;
  int planes = 1;
  StateFamily family;

  // In Generations and in rules with marks, a two-state rule decides which cells are alive.
  // A neighbourhood's *number* has a bit for each of its 3x3 cells.
  bool lives[kNeighbourhoods];   // That rule's table, by the neighbourhood's number.
  uint32_t neighbourhood;        // The bits of that number whose cells count as neighbours.
  uint8_t next[2][kMostStates];  // In Generations, a cell's next state, by `lives` and its state.

  // What a rule file gives: a DecisionTree, or else a table. A table is run by way of a memo that
  // belongs to one store, so only that store's copy of the rule has it (step/table_memory.hpp).
  std::shared_ptr<const Transitions> transitions;
  TableMemo* memo = nullptr;
};

const VectorSteps& steps_of(const StateRule& rule);

// A rule's 512 entries as bits, which just fill two leaves. The kernel knows a rule by these alone.
using RuleTable = std::array<Cells, 2>;

class Rule {
 public:
  // Makes a rule of two states. `next[n]` is nonzero if neighbourhood n gives a live cell. If the
  // empty neighbourhood gives one, then the full neighbourhood must not. Empty space is then alive
  // in odd generations, so the rule may be run only for even numbers of them.
  explicit Rule(const std::string& next);

  // Makes a Generations rule, or one with marks. It is known by the 512 bits of `identity`, which
  // take the place of a table. `next` becomes StateRule::lives, and each other argument becomes the
  // field of StateRule that has its name.
  Rule(const std::string& identity, int states, StateFamily family, const std::string& next,
       uint32_t neighbourhood);

  // Makes the rule of a rule file, which must have more than two states. It too has an `identity`.
  Rule(const std::string& identity, std::shared_ptr<const Transitions> transitions);

  const std::shared_ptr<const Transitions>& transitions() const { return circuit_.transitions; }

  // A table cannot be stepped until it has been given a memo, which must outlast the copy.
  bool needs_memo() const { return circuit_.family == StateFamily::kTable && !circuit_.memo; }
  Rule with_memo(TableMemo& memo) const {
    Rule copy = *this;
    copy.circuit_.memo = &memo;
    return copy;
  }

  int states() const { return circuit_.states; }
  bool has_states() const { return circuit_.states > 2; }

  // How many planes its tiles have. A tile of one plane holds the same bits as the tree does.
  int planes() const { return circuit_.planes; }

  // Whether the rule has two states, and empty space stays empty. One test covers both, as entry 0
  // is also set in every rule of many states.
  bool is_plain() const { return !lives(0); }

  const VectorSteps& steps_on(const VectorPath& path) const {
    if (has_states()) return steps_of(circuit_);
    if (is_life_) return path.life;
    return circuit_.cost < Circuit::kTablesCost ? path.simple_rule : path.intricate_rule;
  }

  // Steps some base squares, as VectorSteps::base describes.
  void step(const VectorPath& path, const Leaf* leaves, const Quad* squares, size_t count,
            int generations, Cells* centres) const {
    steps_on(path).base(circuit_, leaves, squares, count, generations, centres);
  }

  // Steps a base cube, as VectorSteps::cube describes.
  void step(const VectorPath& path, BaseCube& cube) const {
    const bool strobes = lives(0) && !has_states();
    steps_on(path).cube(circuit_, strobes, cube);
  }

  // About how many instructions a vector takes for a generation.
  int cost() const { return is_life_ ? kLifeCost : std::min(circuit_.cost, Circuit::kTablesCost); }

  // How many times as long as usual a cell may take. It is more than 1 only in a very long table.
  size_t slowness() const { return transitions() ? transitions()->slowness() : 1; }

  // Whether the next state is the parity of some of the nine cells.
  bool is_linear() const { return is_linear_; }

  // One entry of the table. The entries are in order, 256 to a leaf and 16 to a row.
  bool lives(uint32_t neighbourhood) const {
    const uint16_t row = table_[neighbourhood / 256].rows[(neighbourhood / 16) % 16];
    return (row >> (neighbourhood % 16)) & 1;
  }

  const RuleTable& table() const { return table_; }

  // Life has gates of its own, so its circuit is empty.
  const Circuit& circuit() const { return circuit_; }

 private:
  static constexpr int kLifeCost = 24;

  void set_states(const std::string& identity, int states, StateFamily family);
  void set_entry(uint32_t neighbourhood);

  RuleTable table_{};
  StateRule circuit_{};
  bool is_life_ = false;
  bool is_linear_ = false;
};

}  // namespace hashlife
