// The walks that convert between cells of many states and *plain* cells, which have two.
//
// A plain cell is one bit, and a cell of many states is a block of 4x4 bits (store/states.hpp). So
// a square of states is kBlockLevel levels, which is two, above a plain square of as many cells.
#include "store/states.hpp"

#include <bitset>

#include "walks/algebra.hpp"
#include "walks/rebuilding.hpp"

namespace hashlife {
namespace {

// A leaf of states is this many cells wide.
constexpr int kCellsAcrossLeaf = kLeafSide / kBlockSide;

// `square` is sixteen leaves of states, which have as many cells as one plain leaf. This replaces
// each of them by `visit(leaf, x, y)`, where (x, y) is the leaf's top-left cell in the square, and
// returns the new square. The last three parameters are for the recursion, in which `square` is
// `depth` levels above the leaves, and begins at the cell (x, y).
Id with_each_leaf(Store& store, Id square, auto visit, int depth = kBlockLevel, int x = 0,
                  int y = 0) {
  if (!depth) return visit(square, x, y);
  const int half = kCellsAcrossLeaf << (depth - 1);
  auto four = store.children(square).ids();
  for (int i = 0; i < 4; ++i) {
    const int left = x + (i % 2) * half;
    const int top = y + (i / 2) * half;
    four[i] = with_each_leaf(store, four[i], visit, depth - 1, left, top);
  }
  return store.join({four[0], four[1], four[2], four[3]});
}

// The next two structs are walks for `fold` (walks/fold.hpp). They are given the levels of plain
// squares, so the square of states that reaches their `leaf` is really a branch of sixteen leaves.

// Makes the plain square that is alive wherever a cell is in one of the chosen states.
struct Selecting : Rebuilding {
  std::bitset<kMostStates> chosen;

  Id leaf(Id square) const {
    Cells plain{};
    with_each_leaf(store, square, [&](Id leaf, int left, int top) {
      if (leaf != kEmpty)
        each_state(store.cells(leaf), [&](int x, int y, uint8_t state) {
          plain.rows[top + y] |= chosen[state] << (left + x);
        });
      return leaf;
    });
    return store.leaf(plain);
  }
};

// Sets `bits` in the state of each cell that is alive in a plain square. A key is a pair of ids:
// its low half is the square of states, and its high half is the plain square.
struct AddingBits : Pairing {
  uint8_t bits;

  std::optional<Id> shortcut(Key pair, int) const {
    if (high_of(pair) == kEmpty) return low_of(pair);
    return std::nullopt;
  }
  Id leaf(Key pair) const {
    const Cells plain = store.cells(high_of(pair));
    return with_each_leaf(store, low_of(pair), [&](Id leaf, int left, int top) {
      Cells states = store.cells(leaf);
      for (int y = 0; y < kCellsAcrossLeaf; ++y) {
        const unsigned four_cells = (plain.rows[top + y] >> left) & 0b1111;
        each_bit(four_cells, [&](int x) { add_state(states, x, y, bits); });
      }
      return store.leaf(states);
    });
  }
};

}  // namespace

Square selected(Store& store, Square states, const std::vector<uint8_t>& chosen) {
  Selecting walk{{{store}}, {}};
  for (const uint8_t state : chosen) walk.chosen.set(state);
  states = padded(store, states, kLeafLevel + kBlockLevel);
  const int level = states.level - kBlockLevel;
  return {fold(store, walk, states.id, level), level};
}

Square painted(Store& store, Square states, Square plain, uint8_t bits) {
  // Whichever square covers fewer cells is padded to cover as many as the other.
  states = padded(store, states, plain.level + kBlockLevel);
  plain = padded(store, plain, states.level - kBlockLevel);
  const AddingBits walk{{{{store}}}, bits};
  return {fold(store, walk, pack(states.id, plain.id), plain.level), states.level};
}

}  // namespace hashlife
