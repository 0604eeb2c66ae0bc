// What all of the ash analysis deals in: listed cells, cycles, and a count of work.
// docs/identify-proof.md has the argument.
#pragma once

#include <compare>
#include <numeric>
#include <span>
#include <vector>

#include "store/store.hpp"

namespace hashlife {

// Cells further apart than this, in x or in y, are never in one neighbourhood.
inline constexpr int kReach = 2;

// No coordinate that comes into the analysis is this large.
inline constexpr int64_t kFurthestPoint = int64_t{1} << 35;

struct Point {
  int64_t x, y;

  Point operator+(Point other) const { return {x + other.x, y + other.y}; }
  Point operator-(Point other) const { return {x - other.x, y - other.y}; }
  bool operator==(const Point&) const = default;
  bool operator<(Point other) const { return y != other.y ? y < other.y : x < other.x; }
};

// Unless it is said otherwise, they are in reading order.
using Points = std::vector<Point>;
using PointSpan = std::span<const Point>;

// The cells of a row from `first` to `last`, both included.
struct Segment {
  int64_t y, first, last;
};
using Segments = std::vector<Segment>;

// After `period` generations the same cells stand (dx, dy) further on.
struct Cycle {
  int64_t period, dx, dy;

  bool moves() const { return dx || dy; }
  bool keeps_pace_with(const Cycle& other) const {
    return dx * other.period == other.dx * period && dy * other.period == other.dy * period;
  }
};

// A key for a map, which is never zero. Both numbers are within 31 bits and a sign.
inline uint64_t key_of(int64_t x, int64_t y) {
  return uint64_t(y + (int64_t{1} << 31)) << 32 | uint64_t(x + (int64_t{1} << 31));
}

// Sets of numbers that are joined by and by. Each goes by its lowest member.
class Sets {
 public:
  void reset(size_t count) {
    above_.resize(count);
    std::iota(above_.begin(), above_.end(), 0);
  }
  uint32_t find(uint32_t member) {
    while (above_[member] != member) member = above_[member] = above_[above_[member]];
    return member;
  }
  uint32_t join(uint32_t a, uint32_t b) {
    a = find(a), b = find(b);
    return above_[std::max(a, b)] = std::min(a, b);
  }

 private:
  std::vector<uint32_t> above_;
};

struct WorkSpent {};

// Work is counted in steps of a small tile, of which some forty million take a second.
struct Meter {
  Store& store;
  uint64_t most, work = 0;

  void spend(uint64_t steps) {
    store.interrupter.tick(steps);
    if ((work += steps) > most) throw WorkSpent{};
  }
};

}  // namespace hashlife
