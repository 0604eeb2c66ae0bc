// The faces of the smallest cube. cubes/cube.hpp says what a cube is.
//
// A *base cube* is one leaf for kLeafSide generations. Its bottom and top have a row of the leaf in
// each of their first sixteen words. Only a rule's own step reads or writes the side faces, so each
// kind of rule lays those out as it likes. Empty space must be all zeros.
#pragma once

#include "store/node.hpp"

namespace hashlife {

// A cell depends on the block of 3x3 that ends at its own place, so a side face is two cells thick.
inline constexpr int kFaceThickness = 2;

struct BaseFace {
  // The largest face is the north one. It has two bits in each generation for each of the leaf's
  // columns, and for each of the corner's.
  static constexpr int kWords = kLeafSide + kFaceThickness;

  uint32_t words[kWords];

  static BaseFace of(const Cells& leaf) {
    BaseFace face{};
    for (int y = 0; y < kLeafSide; ++y) face.words[y] = leaf.rows[y];
    return face;
  }
  Cells as_leaf() const {
    Cells leaf;
    for (int y = 0; y < kLeafSide; ++y) leaf.rows[y] = static_cast<uint16_t>(words[y]);
    return leaf;
  }

  bool operator==(const BaseFace&) const = default;
  bool empty() const { return *this == BaseFace{}; }
  uint64_t hash() const {
    const auto pairs = std::bit_cast<std::array<uint64_t, kWords / 2>>(words);
    uint64_t hash = 0;
    for (const uint64_t pair : pairs) hash = hash_words(pair, hash);
    return hash;
  }
};

// A step replaces these with the opposite faces: the top, the east and the south.
struct BaseCube {
  BaseFace bottom, west, north;
};

}  // namespace hashlife
