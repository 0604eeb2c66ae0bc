// Reads a tree as runs of live cells in reading order, in time that follows the number of runs.
//
// A band is a row of squares of one level. Each band's squares are listed from those of the band
// that it is half of. A band with too many to list is walked afresh from the last one that was
// listed, so that memory stays small.
#pragma once

#include <vector>

#include "store/states.hpp"
#include "walks/builder.hpp"

namespace hashlife {

// Calls `sink(x, y, length)` for each run, with the square's north-west corner as (0, 0). A sink
// that also takes a state is given the runs of each state, in cells.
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

  // `count` equal squares side by side.
  struct Stretch {
    int64_t x, count;
    Id id;
  };

  // Visits the stretches of the band at `y` and `level`. Stops if a visit returns false.
  bool each_stretch(int listed_level, int level, int64_t y, auto visit) {
    for (const Stretch& stretch : bands_[listed_level])
      if (!descend(stretch, listed_level, level, y, visit)) return false;
    return true;
  }

  bool descend(Stretch stretch, int from, int level, int64_t y, auto& visit) {
    if (from == level) return visit(stretch);
    store_.interrupter.tick();
    const int64_t half = int64_t{1} << (from - 1);
    const Quad children = store_.children(stretch.id);
    const Id west = y & half ? children.sw : children.nw;
    const Id east = y & half ? children.se : children.ne;
    const auto into = [&](Stretch part) {
      if (part.id == kEmpty) return true;
      return from - 1 == level ? visit(part) : descend(part, from - 1, level, y, visit);
    };
    if (west == east) return into({stretch.x, 2 * stretch.count, west});
    for (int64_t x = stretch.x, i = 0; i < stretch.count; ++i, x += 2 * half)
      if (!into({x, 1, west}) || !into({x + half, 1, east})) return false;
    return true;
  }

  void scan_band(int listed_level, int level, int64_t y) {
    std::vector<Stretch>& band = bands_[level];
    band.clear();
    const bool listed = each_stretch(listed_level, level, y, [&](const Stretch& stretch) {
      band.push_back(stretch);
      return band.size() < kLongestList;
    });
    if (!band.empty()) scan_listed(listed ? level : listed_level, level, y);
  }

  void scan_listed(int listed_level, int level, int64_t y) {
    if (level > kLeafLevel) {
      scan_band(listed_level, level - 1, y);
      scan_band(listed_level, level - 1, y + (int64_t{1} << (level - 1)));
      return;
    }
    for (int row = 0; row < kLeafSide; row += kHasStates ? kBlockSide : 1)
      each_stretch(listed_level, level, y, [&](const Stretch& stretch) {
        const Cells& leaf = store_.leaves[index_of(stretch.id)].key;
        if (kHasStates && leaf.rows[row] | leaf.rows[row + 1])
          scan_states(stretch, leaf, y + row);
        else if (leaf.rows[row])
          scan_row(stretch, leaf.rows[row], y + row);
        return true;
      });
  }

  void scan_row(const Stretch& stretch, uint32_t row, int64_t y) {
    if (row == 0xFFFF) return extend_run(stretch.x, y, stretch.count * kLeafSide);
    for (int64_t x = stretch.x, i = 0; i < stretch.count; ++i, x += kLeafSide) {
      for (uint32_t bits = row; bits;) {
        const int begin = std::countr_zero(bits);
        const uint32_t carried = bits + (1u << begin);
        extend_run(x + begin, y, std::countr_zero(carried) - begin);
        bits &= carried;
      }
    }
  }

  void scan_states(const Stretch& stretch, const Cells leaf, int64_t y) {
    const int row = y / kBlockSide % kBlockSide;
    const int64_t first = stretch.x / kBlockSide, count = stretch.count * kBlockSide;
    const auto is_even = [&](int half) { return leaf.rows[kBlockSide * row + half] % 0x1111 == 0; };
    const int64_t length = is_even(0) && is_even(1) ? count : 1;
    for (int64_t i = 0; i < count; i += length)
      if (const uint8_t state = state_at(leaf, i % kBlockSide, row))
        extend_run(first + i, y / kBlockSide, length, state);
  }

  void extend_run(int64_t x, int64_t y, int64_t length, uint8_t state = 1) {
    if (y != y_ || x != x_ + length_ || (kHasStates && state != state_)) {
      end_run();
      x_ = x, y_ = y, state_ = state;
    }
    length_ += length;
  }

  void end_run() {
    if (!length_) return;
    if constexpr (kHasStates)
      sink_(x_, y_, std::exchange(length_, 0), state_);
    else
      sink_(x_, y_, std::exchange(length_, 0));
  }

  Store& store_;
  Sink& sink_;
  std::vector<Stretch> bands_[kWidestLevel + 1];
  int64_t x_ = 0, y_ = 0, length_ = 0;
  uint8_t state_ = 1;
};

template <class Sink>
void scan_runs(Store& store, Square square, Sink& sink) {
  require(square.level <= kWidestLevel, "too wide to scan");
  Scanner<Sink>(store, sink).scan(square);
}

}  // namespace hashlife
