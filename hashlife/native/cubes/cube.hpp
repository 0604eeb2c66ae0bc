// Cubes cut space and time into pieces that do not overlap. docs/cubes.md has the argument.
//
// The history is *sheared*: generation t is drawn t cells to the east and t to the south. A cell
// then depends only on the block of 3x3 that ends at its own place, so all influence comes from the
// west and the north. A *cube* of level k is 2^k x 2^k cells of that history, for 2^k generations.
// Three *faces* go into it, and decide the three opposite ones.
//
//     n n n n n n n n       The bottom is the cube's cells in its first generation, and the top
//     n n n n n n n n       is those in the generation after its last.
//     w w . . . . . .
//     w w . . . . . .       The west face is the two columns beyond its edge, in each generation.
//     w w . . . . . .       The north face is the two rows beyond its edge, with the corner.
//     w w . . . . . .
//     w w . . . . . .       The east and south faces are the last two columns and the last two
//     w w . . . . . .       rows, which are the west and north faces of its neighbours.
//
// Each face is a hash-consed quadtree, as a macrocell is. The rows and columns of its quarters are
// those of y and x for a bottom, of time and y for a west face, and of time and x for a north face.
#pragma once

#include <algorithm>
#include <concepts>

#include "leaf/base_cube.hpp"

namespace hashlife {

struct Faces {
  Id bottom, west, north;

  bool empty() const { return (bottom | west | north) == kEmpty; }
};

// A cube's size is its level, and the log of its height. A cube is *flat* if it is wider than it is
// high. Its side faces then have only their earlier quarters, and the later ones are empty.
struct CubeSize {
  uint16_t level, height_log2;

  bool is_flat() const { return height_log2 < level; }
  CubeSize of_parts() const {
    const auto lower = static_cast<uint16_t>(level - 1);
    return {lower, std::min(lower, height_log2)};
  }
};

// The three faces that go into a cube, and its size. They are packed into two words, which the
// recursion can hash and compare without their leaving the processor's registers.
class Cube {
 public:
  Cube() = default;
  Cube(Faces faces, CubeSize size)
      : first_(pack(faces.bottom, faces.west)),
        second_(pack(faces.north, std::bit_cast<uint32_t>(size))) {}

  Faces faces() const { return {low_of(first_), high_of(first_), low_of(second_)}; }
  CubeSize size() const { return std::bit_cast<CubeSize>(high_of(second_)); }

  uint64_t hash() const { return hash_words(first_, second_); }
  bool operator==(const Cube&) const = default;

 private:
  uint64_t first_, second_;
};

// The number of the youngest of some faces, which are of one level. It is 0 if they are leaves,
// which are numbered apart. A leaf's id is negative when it is read as signed.
inline uint32_t youngest_branch(std::same_as<Id> auto... faces) {
  return static_cast<uint32_t>(std::max({0, static_cast<int32_t>(faces)...}));
}

// The three kinds of node that the memo's tables hold (cubes/anchored_table.hpp).

struct FaceLeaf {
  static uint32_t anchor_of(const BaseFace&) { return 0; }

  BaseFace key;
};

struct alignas(16) FaceBranch {
  static uint32_t anchor_of(const Quad& key) {
    return youngest_branch(key.nw, key.ne, key.sw, key.se);
  }

  Quad key;
};

// A cube with its opposite faces, and what decides how long it is remembered.
struct alignas(32) CubeEntry {
  static uint32_t anchor_of(const Cube& key) {
    return youngest_branch(key.faces().bottom, key.faces().west, key.faces().north);
  }

  Cube key;
  Faces opposite{};
  bool was_used = false;  // Whether it has been asked for again since the last collection.
  uint8_t grace = 0;      // How many collections it is sure to outlast, if it is not used.
  uint16_t idle = 0;      // How many it has outlasted since it was made or last used.
};

}  // namespace hashlife
