// Reads a tree as runs of live cells in reading order, in time that follows the number of runs.
//
// A *band* is a row of squares of one level, and its `y` is that of its top edge. The scan halves
// each band into a north and a south band of the level below, until it comes to bands of leaves.
//
// To *list* a band is to store its squares that are not empty, so that those of its halves can be
// found from them. A band with too many squares is not listed, so that memory stays small. Its
// squares are then found afresh each time, from the nearest band above it that is listed. The level
// of that band is `listed_level`.
#pragma once

#include <vector>

#include "store/states.hpp"
#include "walks/builder.hpp"

namespace hashlife {

// Calls `sink(x, y, length)` for each run, with the square's north-west corner as (0, 0).
//
// If the sink takes a state as a fourth argument, the square is read as cells of many states, and
// each run is of one state. Such a cell is a *block* of 4x4 bits, so a leaf has 4x4 cells. The
// sink's numbers count cells, but those of bands and their squares always count bits.
template <class Sink>
class Scanner {
 public:
  Scanner(Store& store, Sink& sink) : store_(store), sink_(sink) {}

  void scan(Square square) {
    if (square.id == kEmpty) return;
    bands_[square.level] = {{0, 1, square.id}};
    scan_listed(square.level, square.level, 0);
    end_run();
  }

 private:
  static constexpr bool kHasStates = std::is_invocable_v<Sink, int64_t, int64_t, int64_t, uint8_t>;
  static constexpr size_t kLongestList = 1 << 15;

  // `count` copies of a square side by side, from column x on.
  struct Copies {
    int64_t x;
    int64_t count;
    Id id;
  };

  // Visits the squares of the band at `y` and `level`, from west to east. It stops, and returns
  // false, if a visit returns false.
  bool each_in_band(int listed_level, int level, int64_t y, auto visit) {
    for (const Copies& copies : bands_[listed_level])
      if (!descend(copies, listed_level, level, y, visit)) return false;
    return true;
  }

  // Does the same for the part of that band which lies within `copies`, whose level is `from`.
  bool descend(Copies copies, int from, int level, int64_t y, auto& visit) {
    if (from == level) return visit(copies);
    store_.interrupter.tick();
    const int64_t half = int64_t{1} << (from - 1);
    const Quad children = store_.children(copies.id);
    const bool is_south = y & half;  // Each square's top edge is at a multiple of its side.
    const Id west = is_south ? children.sw : children.nw;
    const Id east = is_south ? children.se : children.ne;
    const auto enter = [&](Copies part) {
      if (part.id == kEmpty) return true;
      return from - 1 == level ? visit(part) : descend(part, from - 1, level, y, visit);
    };
    if (west == east) return enter({copies.x, 2 * copies.count, west});
    for (int64_t i = 0; i < copies.count; ++i) {
      const int64_t x = copies.x + i * (2 * half);
      if (!enter({x, 1, west}) || !enter({x + half, 1, east})) return false;
    }
    return true;
  }

  // Lists a band, if it is not too long, and scans it.
  void scan_band(int listed_level, int level, int64_t y) {
    std::vector<Copies>& band = bands_[level];
    band.clear();
    const bool is_listed = each_in_band(listed_level, level, y, [&](const Copies& copies) {
      band.push_back(copies);
      return band.size() < kLongestList;
    });
    if (!band.empty()) scan_listed(is_listed ? level : listed_level, level, y);
  }

  // Scans the band at `y` and `level`, which lies within the one that is listed at `listed_level`.
  void scan_listed(int listed_level, int level, int64_t y) {
    if (level > kLeafLevel) {
      scan_band(listed_level, level - 1, y);
      scan_band(listed_level, level - 1, y + (int64_t{1} << (level - 1)));
      return;
    }
    // This is a band of leaves. It is crossed once for each row of cells.
    constexpr int kCellHeight = kHasStates ? kBlockSide : 1;
    for (int row = 0; row < kLeafSide; row += kCellHeight)
      each_in_band(listed_level, level, y, [&](const Copies& copies) {
        const Cells& leaf = store_.leaves[index_of(copies.id)].key;
        if constexpr (kHasStates) {
          // A block's state is in its first two rows, so these are zero if all four cells are dead.
          if (leaf.rows[row] | leaf.rows[row + 1]) scan_states(copies, leaf, y + row);
        } else {
          if (leaf.rows[row]) scan_row(copies, leaf.rows[row], y + row);
        }
        return true;
      });
  }

  // Adds the runs in one row of the copies of a leaf. `row` has that row's 16 cells, as bits.
  void scan_row(const Copies& copies, uint32_t row, int64_t y) {
    if (row == 0xFFFF) return extend_run(copies.x, y, copies.count * kLeafSide);
    int64_t x = copies.x;
    for (int64_t i = 0; i < copies.count; ++i, x += kLeafSide) {
      each_run_of_bits(row, [&](int begin, int end) { extend_run(x + begin, y, end - begin); });
    }
  }

  // Does the same for the row of blocks whose top edge is at `y`.
  void scan_states(const Copies& copies, const Cells leaf, int64_t y) {
    constexpr int kCellsAcross = kLeafSide / kBlockSide;
    // These three count cells. `row` is within the leaf, and the others are for all the copies.
    const int row = (y / kBlockSide) % kCellsAcross;
    const int64_t first = copies.x / kBlockSide;
    const int64_t count = copies.count * kCellsAcross;
    // In a row of bits, each block is one hexadecimal digit. The four digits are equal if the row
    // is a multiple of 0x1111. If that holds for both rows of the state, all the copies are one
    // run.
    const uint16_t* const bits = leaf.rows + kBlockSide * row;
    const bool is_one_run = bits[0] % 0x1111 == 0 && bits[1] % 0x1111 == 0;
    const int64_t length = is_one_run ? count : 1;
    for (int64_t i = 0; i < count; i += length)
      if (const uint8_t state = state_at(leaf, i % kCellsAcross, row))
        extend_run(first + i, y / kBlockSide, length, state);
  }

  // Adds cells to the current run, or begins a new one with them.
  void extend_run(int64_t x, int64_t y, int64_t length, uint8_t state = 1) {
    if (y != y_ || x != x_ + length_ || (kHasStates && state != state_)) {
      end_run();
      x_ = x;
      y_ = y;
      state_ = state;
    }
    length_ += length;
  }

  void end_run() {
    if (length_ == 0) return;
    if constexpr (kHasStates)
      sink_(x_, y_, length_, state_);
    else
      sink_(x_, y_, length_);
    length_ = 0;
  }

  Store& store_;
  Sink& sink_;
  std::vector<Copies> bands_[kWidestLevel + 1];  // The latest band of each level.

  // The current run.
  int64_t x_ = 0;
  int64_t y_ = 0;
  int64_t length_ = 0;
  uint8_t state_ = 1;
};

template <class Sink>
void scan_runs(Store& store, Square square, Sink& sink) {
  require(square.level <= kWidestLevel, "too wide to scan");
  Scanner<Sink>(store, sink).scan(square);
}

}  // namespace hashlife
