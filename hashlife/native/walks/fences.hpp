// The part of a fold that keeps to one side of some straight lines. A line crosses every square of
// a level in the same place, if at all, so a key is a square together with the fences that cross
// it.
#pragma once

#include <span>

#include "store/bits.hpp"
#include "walks/fold.hpp"

namespace hashlife {

// Left, top, right and bottom, all included, and measured from a square's north-west corner.
using Edges = std::array<Bits, 4>;

struct Fence {
  enum Keeps { kFrom, kUpTo, kBefore };
  const Bits* position;
  bool is_row;
  Keeps keeps;
};

inline std::array<Fence, 4> fences_along(const Edges& edges) {
  const auto fence = [&](int i) { return Fence{&edges[i], i % 2 == 1, Fence::Keeps(i / 2)}; };
  return {fence(0), fence(1), fence(2), fence(3)};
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
    uint32_t kept[2] = {0xFFFF, 0xFFFF};
    for (uint32_t bits = crossing_of(key); bits; bits &= bits - 1) {
      const Fence& fence = fences[std::countr_zero(bits)];
      const int end = fence.position->low(kLeafLevel) + (fence.keeps == Fence::kUpTo);
      kept[fence.is_row] &= fence.keeps == Fence::kFrom ? ~0u << end : (1u << end) - 1;
    }
    Cells cells = store.cells(low_of(key));
    for (int y = 0; y < kLeafSide; ++y) cells.rows[y] &= kept[1] >> y & 1 ? kept[0] : 0;
    return cells;
  }

  std::array<Key, 4> split(Key key, int level) const {
    auto children = store.children(low_of(key)).ids();
    std::array<uint32_t, 4> crossing{};
    for (uint32_t bits = crossing_of(key); bits; bits &= bits - 1) {
      const Fence& fence = fences[std::countr_zero(bits)];
      const bool crossed_half = (*fence.position)[level - 1];
      // The other half is wholly inside the fence, or wholly outside.
      for (size_t i = 0; i < 4; ++i) {
        const bool half = fence.is_row ? i / 2 : i % 2;
        if (half == crossed_half)
          crossing[i] |= bits & -bits;
        else if (half != (fence.keeps == Fence::kFrom))
          children[i] = kEmpty;
      }
    }
    return {key_of(children[0], crossing[0]), key_of(children[1], crossing[1]),
            key_of(children[2], crossing[2]), key_of(children[3], crossing[3])};
  }
};

}  // namespace hashlife
