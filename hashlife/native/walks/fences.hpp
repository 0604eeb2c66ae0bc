// The common parts of the folds that keep to one side of some rows or columns, called *fences*. A
// fence crosses every square of a level in the same place, if at all. So a key need only be a
// square together with the set of fences that cross it.
#pragma once

#include <span>

#include "store/bits.hpp"
#include "walks/fold.hpp"

namespace hashlife {

// Left, top, right and bottom, all included, and measured from a square's north-west corner.
using Edges = std::array<Bits, 4>;

// One row or column, and the side of it that is kept.
struct Fence {
  enum Direction { kColumn, kRow };
  enum Keeps { kFrom, kUpTo, kBefore };  // The first two keep the line itself.

  const Bits* position;
  Direction direction;
  Keeps keeps;

  // The columns or rows that it keeps of a leaf that it crosses, as bits.
  uint32_t kept_of_leaf() const {
    const int line = position->low(kLeafLevel);
    if (keeps == kFrom) return ~0u << line;
    if (keeps == kUpTo) return (2u << line) - 1;
    return (1u << line) - 1;
  }
};

inline std::array<Fence, 4> fences_along(const Edges& edges) {
  const auto& [left, top, right, bottom] = edges;
  return {{{&left, Fence::kColumn, Fence::kFrom},
           {&top, Fence::kRow, Fence::kFrom},
           {&right, Fence::kColumn, Fence::kUpTo},
           {&bottom, Fence::kRow, Fence::kUpTo}}};
}

struct Fenced {
  using Key = uint64_t;
  Store& store;
  std::span<const Fence> fences;

  // Bit i of `crossing` stands for fences[i].
  static Key key_of(Id id, uint32_t crossing) { return id ? pack(id, crossing) : 0; }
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
    for (int y = 0; y < kLeafSide; ++y) cells.rows[y] &= (kept_rows >> y & 1) ? kept_columns : 0;
    return cells;
  }

  std::array<Key, 4> split(Key key, int level) const {
    auto children = store.children(low_of(key)).ids();
    std::array<uint32_t, 4> crossing{};
    each_bit(crossing_of(key), [&](int number) {
      // A fence crosses one half of the square. The other is wholly kept, or wholly lost.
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
