// Builds a tree from runs of live cells, given in reading order.
//
// A *band* is a row of squares of one level. Sixteen rows of cells make a band of leaves, and each
// pair of bands makes one of the level above. The builder holds only the latest pair at each level.
//
// Bands are numbered from the north, and *columns* from the west. In a band, a column is one
// square wide. In a single row of cells, it is 16 cells wide, like a leaf. Neighbouring columns
// with equal contents are held as one *span*, so a long run costs no more than a short one.
#pragma once

#include <vector>

#include "store/store.hpp"

namespace hashlife {

// Runs are addressed with 64-bit integers, inside a square of this level at most.
inline constexpr int kWidestLevel = 62;

class Builder {
 public:
  explicit Builder(Store& store) : store_(store) {}

  // A run must start after the last one ended, and lie inside the square of kWidestLevel whose
  // north-west corner is (0, 0).
  void add_run(int64_t x, int64_t y, int64_t length) {
    if (y / kLeafSide != band_) move_to_band(y / kLeafSide);
    Spans& row = rows_[y % kLeafSide];
    const int64_t column = x >> kLeafLevel;
    const int offset = x & (kLeafSide - 1);
    if (offset + length > kLeafSide) return add_long_run(row, x, x + length);
    add_bits(row, column, ((1u << length) - 1) << offset);
  }

  // Adds up to kMostCells cells of a row, given as bits. Bit 0 is the cell at x. The limit
  // leaves room to shift the bits, so that they line up with the leaves.
  static constexpr int kMostCells = 64 - kLeafSide;
  void add_cells(int64_t x, int64_t y, uint64_t bits) {
    if (y / kLeafSide != band_) move_to_band(y / kLeafSide);
    bits <<= x & (kLeafSide - 1);
    for (int64_t column = x >> kLeafLevel; bits; ++column, bits >>= kLeafSide)
      if (const uint16_t some = static_cast<uint16_t>(bits))
        add_bits(rows_[y % kLeafSide], column, some);
  }

  // Returns a square that holds all the cells, and whose north-west corner is (0, 0).
  Square finish();

 private:
  // The columns from `begin` to just before `end` all hold `value`. In a row of cells, that is 16
  // cells as bits. In a band, it is the id of a square. A column that is in no span is empty.
  struct Span {
    int64_t begin, end;
    uint32_t value;
  };
  using Spans = std::vector<Span>;
  class Cursor;

  // Two bands of one level, waiting to become band `number` of the next.
  struct Pair {
    int64_t number = 0;
    Spans north, south;
  };

  // Adds cells to a row, either in the last column that it has so far, or further east.
  static void add_bits(Spans& row, int64_t column, uint32_t bits) {
    if (!row.empty() && row.back().end > column)
      row.back().value |= bits;
    else
      row.push_back({column, column + 1, bits});
  }
  static void add_long_run(Spans& row, int64_t begin, int64_t end);
  static void append(Spans& band, int64_t begin, int64_t end, Id id);
  Spans& place_for(int level, int64_t band);
  void move_to_band(int64_t band) {
    finish_band();
    band_ = band;
  }
  void finish_band();
  bool is_complete_at(int level) const;
  void join_pair(int level);

  Store& store_;
  int64_t band_ = 0;  // The band of leaves that `rows_` belong to.
  Spans rows_[kLeafSide];
  Pair pairs_[kWidestLevel + 1];  // By level.
};

}  // namespace hashlife
