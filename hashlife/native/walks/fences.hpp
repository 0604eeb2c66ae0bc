// The common parts of the folds that keep to one side of some rows or columns, called *fences*. A
// fold (walks/fold.hpp) is a walk that works out a value just once for each distinct *key*.
//
// A fence's position is measured from the north-west corner of the fold's root. Where it crosses a
// square of level k, its place in that square is the lowest k bits of the position, whichever
// square that is. So a key need only be a square together with the set of fences that cross it.
#pragma once

#include <span>

#include "store/bits.hpp"
#include "walks/fold.hpp"

namespace hashlife {

// A rectangle, as its left, top, right and bottom columns and rows, which are all part of it. They
// are measured from a square's north-west corner.
using Edges = std::array<Bits, 4>;

// One row or column, and the side of it that is kept.
struct Fence {
  enum Direction { kColumn, kRow };
  // These keep the coordinates that are >=, <= and < the position, in that order.
  enum Keeps { kFrom, kUpTo, kBefore };

  const Bits* position;
  Direction direction;
  Keeps keeps;

  // What the fence keeps of a leaf that it crosses. Bit n is set if column or row n is kept, and
  // the bits beyond the leaf's side mean nothing.
  uint32_t kept_of_leaf() const {
    const int line = position->low(kLeafLevel);
    if (keeps == kFrom) return ~0u << line;
    if (keeps == kUpTo) return (2u << line) - 1;
    return (1u << line) - 1;
  }
};

// The four fences that together keep a rectangle. They point into `edges`.
inline std::array<Fence, 4> fences_along(const Edges& edges) {
  const auto& [left, top, right, bottom] = edges;
  return {{{&left, Fence::kColumn, Fence::kFrom},
           {&top, Fence::kRow, Fence::kFrom},
           {&right, Fence::kColumn, Fence::kUpTo},
           {&bottom, Fence::kRow, Fence::kUpTo}}};
}

// The base of a fold with fences. A key has a square's id in its low 32 bits, and in its high 32
// the set of fences that cross the square, in which bit i stands for fences[i].
struct Fenced {
  using Key = uint64_t;
  Store& store;
  std::span<const Fence> fences;

  // An empty square has the key 0, whatever crosses it.
  static Key key_of(Id id, uint32_t crossing) { return id ? pack(id, crossing) : 0; }

  // The key of a square that every fence crosses, such as the root.
  Key within_all(Id id) const { return key_of(id, (1u << fences.size()) - 1); }

  static uint32_t crossing_of(Key key) { return static_cast<uint32_t>(key >> 32); }

  // What the fences leave of a leaf.
  Cells cells(Key key) const {
    uint32_t kept_columns = 0xFFFF;
    uint32_t kept_rows = 0xFFFF;
    each_bit(crossing_of(key), [&](int number) {
      const Fence& fence = fences[number];
      if (fence.direction == Fence::kRow)
        kept_rows &= fence.kept_of_leaf();
      else
        kept_columns &= fence.kept_of_leaf();
    });
    Cells cells = store.cells(low_of(key));
    for (int y = 0; y < kLeafSide; ++y) cells.rows[y] &= ((kept_rows >> y) & 1) ? kept_columns : 0;
    return cells;
  }

  // The keys of a square's quarters, in the order NW, NE, SW, SE.
  std::array<Key, 4> split(Key key, int level) const {
    auto children = store.children(low_of(key)).ids();
    std::array<uint32_t, 4> crossing{};
    each_bit(crossing_of(key), [&](int number) {
      // A fence crosses one half of the square. The other is wholly kept, or wholly lost. The
      // *second* half is the south for a row, and the east for a column.
      const Fence& fence = fences[number];
      const bool crosses_second_half = (*fence.position)[level - 1];
      const bool keeps_second_half = fence.keeps == Fence::kFrom;
      for (size_t i = 0; i < 4; ++i) {
        const bool is_in_second_half = fence.direction == Fence::kRow ? i / 2 : i % 2;
        if (is_in_second_half == crosses_second_half)
          crossing[i] |= 1u << number;
        else if (is_in_second_half != keeps_second_half)
          children[i] = kEmpty;
      }
    });
    return {key_of(children[0], crossing[0]), key_of(children[1], crossing[1]),
            key_of(children[2], crossing[2]), key_of(children[3], crossing[3])};
  }
};

}  // namespace hashlife
