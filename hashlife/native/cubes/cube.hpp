// Cubes cut space and time into pieces that do not overlap. docs/cubes.md has the argument.
//
// The history is *sheared*: generation t is drawn t cells to the east and t to the south. A cell
// then depends only on the block of 3x3 that ends at its own place, so all influence comes from the
// west and the north. A *cube* of level k is 2^k x 2^k cells of that history, for 2^k generations.
// Three *faces* go into it, and decide the three opposite ones.
//
//                  +---+-----------+
//                  |     north     |    The bottom is the cells of its first generation, and the
//     In each      +---+-------+---+    top is those of the generation after its last.
//     generation:  | w |       | e |
//                  | e |       | a |    The west face is the two columns beyond its edge, in each
//                  | s |       | s |    generation. The east face is its own last two columns.
//                  +---+-------+---+
//                  | t | south | t |    The north and south faces are two rows likewise. Each takes
//                  +---+-------+---+    in the corner, and so is two cells wider than the cube.
//
// Each face is a hash-consed quadtree, as a macrocell is. The rows and columns of its quarters are
// those of y and x for a bottom, of time and y for a west face, and of time and x for a north face.
#pragma once

#include "leaf/base_cube.hpp"

namespace hashlife {

struct Faces {
  Id bottom, west, north;

  bool empty() const { return (bottom | west | north) == kEmpty; }
};

// A cube's *shape* is its level, and the log of its height. A cube is *flat* if it is wider than it
// is high. Its side faces then have only their earlier quarters, and the later ones are empty.
struct Shape {
  uint16_t level, height_log2;

  bool is_flat() const { return height_log2 < level; }
  Shape of_parts() const {
    const auto lower = static_cast<uint16_t>(level - 1);
    return {lower, std::min(lower, height_log2)};
  }
};

// The three faces that go into a cube, and its shape. They are packed into two words, which the
// recursion can hash and compare without their leaving the processor's registers.
class Cube {
 public:
  Cube() = default;
  Cube(Faces faces, Shape shape)
      : first_(pack(faces.bottom, faces.west)),
        second_(pack(faces.north, std::bit_cast<uint32_t>(shape))) {}

  Faces faces() const { return {low_of(first_), high_of(first_), low_of(second_)}; }
  Shape shape() const { return std::bit_cast<Shape>(high_of(second_)); }

  bool empty() const { return second_ == 0; }  // No real cube is, as each has a level.
  uint64_t hash() const { return hash_words(first_, second_); }
  bool operator==(const Cube&) const = default;

 private:
  uint64_t first_, second_;
};

// The three kinds of node that the memo's tables hold (store/table.hpp).

struct FaceLeaf {
  using Key = BaseFace;
  static constexpr uint32_t kIdBit = kLeafBit;
  static FaceLeaf made_of(const BaseFace& face) { return {face}; }

  BaseFace key;
};

struct alignas(16) FaceBranch {
  using Key = Quad;
  static constexpr uint32_t kIdBit = 0;
  static FaceBranch made_of(const Quad& quarters) { return {quarters}; }

  Quad key;
};

// A cube with its opposite faces, and what decides how long it is remembered.
struct alignas(32) CubeEntry {
  using Key = Cube;
  static constexpr uint32_t kIdBit = 0;
  static CubeEntry made_of(const Cube& cube) {
    return {cube, {kUnknown, kUnknown, kUnknown}, false, 0, 0};
  }
  bool is_solved() const { return opposite.bottom != kUnknown; }

  Cube key;
  Faces opposite;
  bool was_used;  // Whether it has been asked for again since the last collection.
  uint8_t grace;  // How many collections it is sure to outlast, if it is not used.
  uint16_t idle;  // How many it has outlasted since it was made or last used.
};

}  // namespace hashlife
