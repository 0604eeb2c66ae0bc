// What is known of a square's motion along one axis: whether all of it slides that way or the
// opposite way, and which lanes it occupies. docs/shortcuts.md has the argument that rests on it.
#pragma once

#include <algorithm>
#include <cstdlib>

#include "store/node.hpp"

namespace hashlife {

// A ship repeats in this many generations, or in a divisor of it.
inline constexpr int kShipPeriod = 4;

// An axis is given by how far a ship that goes forwards along it moves in kShipPeriod generations.
struct Axis {
  int dx, dy;

  // A *lane* is a line of cells that is parallel to the axis. This gives the number of a cell's
  // lane.
  constexpr int lane(int x, int y) const {
    if (dx == 0) return x;
    if (dy == 0) return y;
    return x - dy * y;  // On a diagonal, dx is 1 and dy is 1 or -1.
  }

  // The lanes of a cell's neighbours are at most this far from its own.
  constexpr int reach() const { return dx && dy ? 2 : 1; }
};

inline constexpr int kAxisCount = 4;
inline constexpr Axis kAxes[kAxisCount] = {{1, 1}, {1, -1}, {2, 0}, {0, 2}};

enum Ways : uint8_t { kNoWay = 0, kForwards = 1, kBackwards = 2, kBothWays = 3 };

// A flow is just the size of a leaf, and is kept in the store as one. All zero is the flow of empty
// space.
struct Flow {
  // Lanes are counted from the square's corner, modulo 2^16. Distinct lanes may then seem to be
  // shared, which is safe, but a lane that is shared is never missed.
  static constexpr int kLaneBits = 16;
  static constexpr int kMostSpans = 7;
  struct Span {
    uint16_t first, last;
  };

  uint16_t ruled_out = kNoWay;  // The ways in which the square does not slide.
  uint16_t span_count = 0;
  Span spans[kMostSpans] = {};  // Ascending. They cover all lanes within reach of a live cell.

  static Flow of(const Cells& leaf) { return std::bit_cast<Flow>(leaf); }
  Cells as_leaf() const { return std::bit_cast<Cells>(*this); }

  bool slides() const { return ruled_out != kBothWays; }
  bool goes(Ways way) const { return !(ruled_out & way); }

  bool shares_a_lane_with(const Flow& other) const {
    for (int i = 0; i < span_count; ++i)
      for (int j = 0; j < other.span_count; ++j)
        if (spans[i].first <= other.spans[j].last && other.spans[j].first <= spans[i].last)
          return true;
    return false;
  }
};

// Gathers the flow of a square from that of its parts.
class FlowSum {
 public:
  void rule_out(unsigned ways) { ruled_out_ |= ways; }

  // Adds a part whose lanes are numbered from `offset`.
  void add(const Flow& part, int offset) {
    rule_out(part.ruled_out);
    for (int i = 0; i < part.span_count; ++i)
      add_lanes(part.spans[i].first + offset, part.spans[i].last + offset);
  }

  // A span that wraps round, modulo 2^16, is cut in two.
  void add_lanes(int first, int last) {
    const Flow::Span span{static_cast<uint16_t>(first), static_cast<uint16_t>(last)};
    if (span.first <= span.last) {
      spans_[count_++] = span;
    } else {
      spans_[count_++] = {span.first, UINT16_MAX};
      spans_[count_++] = {0, span.last};
    }
  }

  Flow total() {
    Flow flow{static_cast<uint16_t>(ruled_out_)};
    if (!flow.slides()) return flow;
    merge_touching_spans();
    while (count_ > Flow::kMostSpans) close_narrowest_gap();
    flow.span_count = static_cast<uint16_t>(count_);
    std::copy_n(spans_, count_, flow.spans);
    return flow;
  }

 private:
  void merge_touching_spans() {
    std::sort(spans_, spans_ + count_, [](auto a, auto b) { return a.first < b.first; });
    int kept = 0;
    for (int i = 0; i < count_; ++i) {
      if (kept > 0 && spans_[i].first <= spans_[kept - 1].last + 1)
        spans_[kept - 1].last = std::max(spans_[kept - 1].last, spans_[i].last);
      else
        spans_[kept++] = spans_[i];
    }
    count_ = kept;
  }

  // Counts a gap as occupied. Lanes may then seem to be shared when they are not, which is safe.
  void close_narrowest_gap() {
    const auto gap_before = [&](int i) { return spans_[i].first - spans_[i - 1].last; };
    int narrowest = 1;
    for (int i = 2; i < count_; ++i)
      if (gap_before(i) < gap_before(narrowest)) narrowest = i;
    spans_[narrowest - 1].last = spans_[narrowest].last;
    std::copy(spans_ + narrowest + 1, spans_ + count_, spans_ + narrowest);
    --count_;
  }

  // A sum is given at most 63 spans: seven from each of nine overlapping squares, or else one for
  // each diagonal of a base square. Each may be cut in two where the count of lanes wraps round.
  static constexpr int kRoom = 2 * 9 * Flow::kMostSpans;

  unsigned ruled_out_ = kNoWay;
  int count_ = 0;
  Flow::Span spans_[kRoom];
};

}  // namespace hashlife
