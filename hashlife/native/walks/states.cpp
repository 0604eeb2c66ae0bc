// The walks between cells of many states and plain ones.
#include "store/states.hpp"

#include <bitset>

#include "walks/algebra.hpp"
#include "walks/rebuilding.hpp"

namespace hashlife {
namespace {

// One leaf of two-state cells stands for a square of sixteen leaves of states. This replaces each
// of those by `visit(leaf, x, y)`, where (x, y) is its first cell, and returns the new square.
Id with_each_leaf(Store& store, Id square, auto visit, int depth = kBlockLevel, int x = 0,
                  int y = 0) {
  if (!depth) return visit(square, x, y);
  const int half = kBlockSide << (depth - 1);
  auto four = store.children(square).ids();
  for (int i = 0; i < 4; ++i) {
    const int left = x + i % 2 * half;
    const int top = y + i / 2 * half;
    four[i] = with_each_leaf(store, four[i], visit, depth - 1, left, top);
  }
  return store.join({four[0], four[1], four[2], four[3]});
}

// These two walks count levels in two-state cells. So at their leaf level, a square of states is
// really a branch of sixteen leaves.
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
      for (int y = 0; y < kBlockSide; ++y) {
        const unsigned four_cells = plain.rows[top + y] >> left & 15;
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
  states = padded(store, states, plain.level + kBlockLevel);
  plain = padded(store, plain, states.level - kBlockLevel);
  const AddingBits walk{{{{store}}}, bits};
  return {fold(store, walk, pack(states.id, plain.id), plain.level), states.level};
}

}  // namespace hashlife
