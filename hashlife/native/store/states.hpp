// Cells of many states, in the same macrocells. Such a cell is a *block* of 4x4 bits, so a leaf
// holds 4x4 cells, and all that does not look inside a leaf works as before, at four times the
// scale.
//
//     row 0   the low four bits of the state       A block of state 0 is empty. Any other has just
//     row 1   its high four bits                   eight bits set, so counting bits counts cells.
//     row 2   row 0, inverted
//     row 3   row 1, inverted
#pragma once

#include "store/node.hpp"

namespace hashlife {

inline constexpr int kBlockLevel = 2;
inline constexpr int kBlockSide = 1 << kBlockLevel;
inline constexpr int kMostStates = 256;

// Takes one row of some blocks, and sets all four bits of a block wherever any of them is set.
template <class Row>
Row whole_blocks(Row bits) {
  bits |= bits >> 1;
  return Row(((bits | bits >> 2) & Row(0x1111111111111111)) * 15);
}

// Fills in the last two rows of some blocks.
template <class Row>
void finish_blocks(Row* rows) {
  const Row used = whole_blocks<Row>(rows[0] | rows[1]);
  rows[2] = rows[0] ^ used;
  rows[3] = rows[1] ^ used;
}

inline uint8_t state_at(const Cells& leaf, int x, int y) {
  const uint16_t* const rows = leaf.rows + kBlockSide * y;
  const int low = rows[0] >> kBlockSide * x & 15;
  const int high = rows[1] >> kBlockSide * x & 15;
  return uint8_t(low | high << 4);
}

// Calls `visit(x, y, state)` for each cell of a leaf that is not in state 0.
void each_state(const Cells& leaf, auto visit) {
  for (int i = 0; i < kBlockSide * kBlockSide; ++i)
    if (const uint8_t state = state_at(leaf, i % kBlockSide, i / kBlockSide))
      visit(i % kBlockSide, i / kBlockSide, state);
}

// Adds bits to the state of a cell.
inline void add_state(Cells& leaf, int x, int y, uint8_t state) {
  uint16_t* const rows = leaf.rows + kBlockSide * y;
  rows[0] |= (state & 15) << kBlockSide * x;
  rows[1] |= (state >> 4) << kBlockSide * x;
  finish_blocks(rows);
}

}  // namespace hashlife
