// What all of the ash analysis deals in: listed cells, cycles, and a count of work.
// docs/identify-proof.md has the argument. Here a cell is called *alive* in any state but 0.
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

// A cell that is not empty. A point also serves as a bare place or an offset, and then its state
// means nothing. So a sum or a difference has the state of its first term.
struct Point {
  int64_t x, y;
  int64_t state = 1;

  Point operator+(Point other) const { return {x + other.x, y + other.y, state}; }
  Point operator-(Point other) const { return {x - other.x, y - other.y, state}; }
  bool operator==(const Point&) const = default;
  bool operator<(Point other) const { return y != other.y ? y < other.y : x < other.x; }
};

// Lists of points are in reading order, unless it is said otherwise.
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
  bool has_velocity_of(const Cycle& other) const {
    return dx * other.period == other.dx * period && dy * other.period == other.dy * period;
  }
};

// Packs x and y into one key, for hashing. Each must be less than 2^31 from zero, which is a
// tighter bound than a Point has. The key is then never zero, which a FlatMap would take for empty.
inline uint64_t key_of(int64_t x, int64_t y) {
  return (uint64_t(y + (int64_t{1} << 31)) << 32) | uint64_t(x + (int64_t{1} << 31));
}

// Disjoint sets of numbers, for union and find. Each set goes by its lowest member.
class Sets {
 public:
  // Puts each number below `count` in a set of its own.
  void reset(size_t count) {
    parents_.resize(count);
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  uint32_t find(uint32_t member) {
    while (parents_[member] != member) {
      const uint32_t grandparent = parents_[parents_[member]];
      parents_[member] = grandparent;  // This halves the path for the next search.
      member = grandparent;
    }
    return member;
  }

  // Joins the sets of two members, and returns the lowest member of the whole.
  uint32_t join(uint32_t a, uint32_t b) {
    const uint32_t root_of_a = find(a);
    const uint32_t root_of_b = find(b);
    const uint32_t lowest = std::min(root_of_a, root_of_b);
    parents_[std::max(root_of_a, root_of_b)] = lowest;
    return lowest;
  }

 private:
  std::vector<uint32_t> parents_;
};

// A meter throws this when its work passes the most that is allowed.
struct WorkSpent {};

// The analysis counts its work in its own unit, and not in results. The unit is one step of a
// small tile of two states (leaf/small_tile.hpp), which takes about 25 ns.
struct Meter {
  Store& store;
  uint64_t most;
  uint64_t work = 0;

  void spend(uint64_t steps) {
    store.interrupter.tick(steps);
    work += steps;
    if (work > most) throw WorkSpent{};
  }
};

}  // namespace hashlife
