#include "leaf/small_states.hpp"

namespace hashlife {
namespace {

constexpr int kLeafCells = kLeafSide / kBlockSide;  // Along one side.

// An input is this many leaves wide. Any 2x2 of them are a base square, and the centres of all
// those squares just cover the input's middle.
constexpr int kInputLeaves = SmallTile::kRing / kLeafCells;
constexpr int kMargin = kLeafCells / 2;
static_assert(kLeafCells * (kInputLeaves - 1) == SmallTile::kSide);

// What a base square costs for each generation, in steps of a small tile of two states.
constexpr uint64_t kCostOfSquare = 5;

// A row of a leaf has a *block* of four bits for each cell (store/states.hpp). This moves four bits
// to the lowest bit of each block: first two of them to the high byte, and then one of each pair.
uint32_t spread(uint32_t four_bits) {
  const uint32_t pairs = (four_bits | (four_bits << 6)) & 0x0303;
  return (pairs | (pairs << 3)) & 0x1111;
}

// Undoes `spread`. The product has the lowest bits of the four blocks side by side, from bit 12.
uint32_t gathered(uint32_t blocks) { return (((blocks & 0x1111) * 0x1248) >> 12) & 0b1111; }

// The leaf whose top-left cell is (left, top) in the input.
Cells leaf_at(InputPlanes input, int left, int top) {
  Cells leaf{};
  for (int y = 0; y < kLeafCells; ++y) {
    uint16_t* const rows = leaf.rows + kBlockSide * y;
    for (int plane = 0; plane < input.count; ++plane) {
      const uint32_t four_bits = (input.rings[plane][input.places[top + y]] >> left) & 0b1111;
      rows[plane / kBlockSide] |= spread(four_bits) << (plane % kBlockSide);
    }
    finish_blocks(rows);
  }
  return leaf;
}

// Puts a leaf's cells into an empty part of the input.
void add_leaf(const Cells& leaf, InputPlanes input, int left, int top) {
  for (int y = 0; y < kLeafCells; ++y)
    for (int plane = 0; plane < input.count; ++plane) {
      const uint16_t blocks = leaf.rows[kBlockSide * y + plane / kBlockSide];
      input.rings[plane][input.places[top + y]] |= gathered(blocks >> (plane % kBlockSide)) << left;
    }
}

// The columns that have any cell in the four rows from `top` on.
uint32_t used_columns(InputPlanes input, int top) {
  uint32_t used = 0;
  for (int y = top; y < top + kLeafCells; ++y)
    for (int plane = 0; plane < input.count; ++plane) used |= input.rings[plane][input.places[y]];
  return used;
}

}  // namespace

uint64_t step_input(const StateRule& rule, InputPlanes input, int generations) {
  // As in a store, the first leaf is the empty one.
  Leaf leaves[1 + kInputLeaves * kInputLeaves];
  leaves[0] = {};
  uint32_t leaf_count = 1;
  Id ids[kInputLeaves][kInputLeaves] = {};
  for (int row = 0; row < kInputLeaves; ++row) {
    const uint32_t used = used_columns(input, kLeafCells * row);
    for (int column = 0; column < kInputLeaves; ++column) {
      if (((used >> (kLeafCells * column)) & 0b1111) == 0) continue;
      leaves[leaf_count].key = leaf_at(input, kLeafCells * column, kLeafCells * row);
      ids[row][column] = Id{leaf_count++ | kLeafBit};
    }
  }

  std::memset(input.rings, 0, input.count * sizeof input.rings[0]);
  const auto step_squares = steps_of(rule).base;
  uint64_t square_count = 0;
  for (int row = 0; row + 1 < kInputLeaves; ++row)
    for (int column = 0; column + 1 < kInputLeaves; ++column) {
      const Quad square{ids[row][column], ids[row][column + 1], ids[row + 1][column],
                        ids[row + 1][column + 1]};
      if (square.empty()) continue;  // Empty space stays empty.
      Cells centre;
      step_squares(rule, leaves, &square, 1, kBlockSide * generations, &centre);
      add_leaf(centre, input, kLeafCells * column + kMargin, kLeafCells * row + kMargin);
      ++square_count;
    }
  const size_t slowness = rule.transitions ? rule.transitions->slowness() : 1;
  return (square_count + 1) * kCostOfSquare * generations * slowness;
}

uint8_t next_state_of(const StateRule& rule, const NineStates& cells) {
  // The nine cells go in the corner of a base square's south-east leaf. Their centre is then the
  // last cell of the square's result.
  Leaf leaves[2] = {};
  for (int i = 0; i < 9; ++i) add_state(leaves[1].key, 2 - i % 3, 2 - i / 3, cells[i]);
  const Quad square{kEmpty, kEmpty, kEmpty, Id{1 | kLeafBit}};
  Cells centre;
  steps_of(rule).base(rule, leaves, &square, 1, kBlockSide, &centre);
  return state_at(centre, kLeafCells - 1, kLeafCells - 1);
}

}  // namespace hashlife
