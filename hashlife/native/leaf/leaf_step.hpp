// The base case: four leaves become the leaf at their centre, up to eight generations later.
#pragma once

#include <string>
#include <vector>

#include "store/node.hpp"

namespace hashlife {

inline constexpr int kBaseLevel = kLeafLevel + 1;
inline constexpr int kBaseGenerations = 8;

// A rule that depends only on how many neighbours live. Bit n of a set stands for n neighbours.
struct Counting {
  uint32_t birth, survival;
  bool counts_nw_se, counts_ne_sw;
};

struct VectorSteps {
  // Steps `count` squares, each given as four ids into `leaves`.
  void (*base)(const Counting& rule, const Leaf* leaves, const Quad* squares, size_t count,
               int generations, Cells* centres);

  // Takes a square of the level above, given as its four quarters, a whole stride at once. Gives
  // the four leaves of its centre.
  void (*wide)(const Counting& rule, const Leaf* leaves, const Quad* quarters, Cells* centre);
};

// One instruction set's steps.
struct VectorPath {
  const char* name;
  VectorSteps life, counting;
};

extern const VectorPath kPortablePath, kAvx2Path;

// The paths that this processor can run, best first.
std::vector<const VectorPath*> usable_paths();

// A rule's 512 entries as bits, which just fill two leaves. The kernel knows a rule by these alone.
using RuleTable = std::array<Cells, 2>;

class Rule {
 public:
  // `next[n]` is nonzero where neighbourhood n gives a live cell. From bit 8 down, n reads
  // NW N NE W centre E SW S SE. The empty neighbourhood must stay dead.
  explicit Rule(const std::string& next);

  void step(const VectorPath& path, const Leaf* leaves, const Quad* squares, size_t count,
            int generations, Cells* centres) const;

  bool has_wide_step() const { return blocks_.empty(); }
  void step_wide(const VectorPath& path, const Leaf* leaves, const Quad* quarters,
                 Cells* centre) const {
    steps_on(path).wide(counting_, leaves, quarters, centre);
  }

  const RuleTable& table() const { return table_; }

 private:
  const VectorSteps& steps_on(const VectorPath& path) const;
  Cells step_by_table(const Leaf* leaves, const Quad& square, int generations) const;

  RuleTable table_{};
  Counting counting_{};
  std::vector<uint8_t> blocks_;  // From 4x4 cells to their next 2x2; empty for a counting rule.
};

}  // namespace hashlife
