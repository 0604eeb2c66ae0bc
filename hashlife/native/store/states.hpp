// Cells of many states, in the same macrocells. Such a cell is a *block* of 4x4 bits, so a leaf
// holds 4x4 cells. Code that does not look inside a leaf works just as it does for two states, but
// at four times the scale. The rows of a block are:
//
//     row 0   the low four bits of the state
//     row 1   its high four bits
//     row 2   row 0, inverted
//     row 3   row 1, inverted
//
// The exception is state 0, whose block is all zeros. Every other block has exactly eight bits set,
// so the number of cells is the number of bits divided by eight.
#pragma once

#include "store/node.hpp"

namespace hashlife {

inline constexpr int kBlockLevel = 2;
inline constexpr int kBlockSide = 1 << kBlockLevel;
inline constexpr int kMostStates = 256;

// A `Row` is a word that holds one row of some blocks that lie side by side, four bits to a block.
// This sets all four bits of a block if any of them is set.
template <class Row>
Row whole_blocks(Row bits) {
  // The two shifts gather a block's four bits into its lowest, and the product spreads that back.
  bits |= bits >> 1;
  const auto lowest_bits = (bits | (bits >> 2)) & Row(0x1111111111111111);
  return Row(lowest_bits * 0b1111);
}

// Fills in rows 2 and 3 of some blocks, from rows 0 and 1. A block of state 0 stays empty.
template <class Row>
void finish_blocks(Row* rows) {
  const Row used = whole_blocks<Row>(rows[0] | rows[1]);
  rows[2] = rows[0] ^ used;
  rows[3] = rows[1] ^ used;
}

// The state of the cell (x, y) of a leaf. Here and below, x and y count cells, from 0 to 3.
inline uint8_t state_at(const Cells& leaf, int x, int y) {
  const uint16_t* const rows = leaf.rows + kBlockSide * y;
  const int low = (rows[0] >> (kBlockSide * x)) & 0b1111;
  const int high = (rows[1] >> (kBlockSide * x)) & 0b1111;
  return uint8_t(low | (high << 4));
}

// Calls `visit(x, y, state)` for each cell of a leaf that is not in state 0.
void each_state(const Cells& leaf, auto visit) {
  constexpr int kCellsAcross = kLeafSide / kBlockSide;
  for (int i = 0; i < kCellsAcross * kCellsAcross; ++i)
    if (const uint8_t state = state_at(leaf, i % kCellsAcross, i / kCellsAcross))
      visit(i % kCellsAcross, i / kCellsAcross, state);
}

// Sets the bits of `state` in the state of a cell, which keeps the bits that it already has.
inline void add_state(Cells& leaf, int x, int y, uint8_t state) {
  uint16_t* const rows = leaf.rows + kBlockSide * y;
  rows[0] |= (state & 0b1111) << (kBlockSide * x);
  rows[1] |= (state >> 4) << (kBlockSide * x);
  finish_blocks(rows);
}

}  // namespace hashlife
