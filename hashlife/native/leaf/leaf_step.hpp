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

// The columns of a tile that a step has changed: in any row, and in the rows that the next step's
// other windows will see.
struct TileChange {
  uint64_t columns, rim_columns;
};

struct VectorSteps {
  // Steps `count` squares, each given as four ids into `leaves`, and gives the leaf at the centre.
  void (*base)(const Circuit& rule, const Leaf* leaves, const Quad* squares, size_t count,
               int generations, Cells* centres);

  // Takes a square of the level above, given as its four quarters, a whole stride at once. Gives
  // the four leaves of its centre.
  void (*wide)(const Circuit& rule, const Leaf* leaves, const Quad* quarters, Cells* centre);

  // The same, and gives the population of the centre before each of those generations.
  void (*counted)(const Circuit& rule, const Leaf* leaves, const Quad* quarters, Cells* centre,
                  uint32_t* populations);

  // Overwrites a tile with the centre of a window on four others (NW, NE, SW, SE). The first takes
  // the window in their north-west corner, and the second that in their south-east.
  TileChange (*tile[2])(const Circuit& rule, const Tile* const* four, int generations, Tile& tile);

  // Steps small tiles: from phase 0, from phase 1, and from phase 1 with a count of the changes.
  void (*small_tiles[3])(const Circuit& rule, SmallStep& step);
};

// One instruction set's steps.
struct VectorPath {
  const char* name;
  int lanes;  // Of 32 bits, in a vector of a base square or a small tile.
  VectorSteps life, simple_rule, intricate_rule;
};

extern const VectorPath kPortablePath, kAvx2Path, kAvx512Path;

// The paths that this processor can run, best first.
std::vector<const VectorPath*> usable_paths();

// A rule's 512 entries as bits, which just fill two leaves. The kernel knows a rule by these alone.
using RuleTable = std::array<Cells, 2>;

class Rule {
 public:
  // `next[n]` is nonzero where neighbourhood n gives a live cell. The empty one must stay dead.
  explicit Rule(const std::string& next);

  const VectorSteps& steps_on(const VectorPath& path) const {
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
  Circuit circuit_{};
  bool is_life_ = true, is_linear_ = true;
};

}  // namespace hashlife
