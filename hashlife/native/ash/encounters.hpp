// When bodies of different velocities could come within reach of each other.
//
// Two cells are *within reach* if they are at most kReach apart in both x and y.
//
// A body is bounded by an octagon: its extent along the four *axes* x, y, x + y and x - y. At every
// time t, past or future, its cells lie within that octagon, moved on by t times the body's
// velocity. The bodies of one velocity are a *group*. A group is kept in a binary tree, in which
// each node has an octagon around all the bodies below it. So a body of another group is compared
// only with those near its path.
//
// `Number` is a signed integer, of a width to suit the coordinates.
#pragma once

#include <algorithm>
#include <optional>

#include "ash/points.hpp"

namespace hashlife {

inline constexpr int kOctagonAxes = 4;

template <class Number>
std::array<Number, kOctagonAxes> along_axes(const Number& x, const Number& y) {
  return {x, y, x + y, x - y};
}

template <class Number>
struct Octagon {
  std::array<Number, kOctagonAxes> lows, highs;

  void include(const Octagon& other) {
    for (int i = 0; i < kOctagonAxes; ++i) {
      lows[i] = std::min(lows[i], other.lows[i]);
      highs[i] = std::max(highs[i], other.highs[i]);
    }
  }
};

template <class Number>
class Encounters {
 public:
  // Adds a body, whose extent is measured from (x, y).
  void add(const Cycle& cycle, const Octagon<int64_t>& extent, const Number& x, const Number& y) {
    auto group = std::find_if(groups_.begin(), groups_.end(),
                              [&](const Group& each) { return each.cycle.has_velocity_of(cycle); });
    if (group == groups_.end()) group = groups_.insert(group, {cycle, {}, {}});
    Octagon<Number>& body = group->bodies.emplace_back();
    const std::array<Number, kOctagonAxes> place = along_axes(x, y);
    for (int i = 0; i < kOctagonAxes; ++i) {
      body.lows[i] = place[i] + extent.lows[i];
      body.highs[i] = place[i] + extent.highs[i];
    }
  }

  // The first time, from `start` on, at which two bodies may be within reach. `tick` is called for
  // each small step of the work.
  std::optional<Number> first(const Number& start, auto tick) {
    std::optional<Number> best;
    for (size_t i = 0; i < groups_.size(); ++i)
      for (size_t k = 0; k < i; ++k) {
        // Each body of the smaller group is sought in the tree of the larger.
        Group* few = &groups_[i];
        Group* many = &groups_[k];
        if (few->bodies.size() > many->bodies.size()) std::swap(few, many);
        if (many->bounds.empty()) many->build(tick);

        // The difference between their velocities, over a common denominator.
        const Cycle& a = few->cycle;
        const Cycle& b = many->cycle;
        const int64_t dx = a.dx * b.period - b.dx * a.period;
        const int64_t dy = a.dy * b.period - b.dy * a.period;
        const Approach approach{along_axes(dx, dy), a.period * b.period, start, best};
        for (const Octagon<Number>& body : few->bodies)
          approach.search(body, *many, kRoot, many->bodies, tick);
      }
    return best;
  }

 private:
  // A node of the tree is not split if it has no more bodies than this.
  static constexpr size_t kFewBodies = 24;

  // The nodes are numbered as in a heap: node n has the halves 2n and 2n + 1.
  static constexpr size_t kRoot = 1;

  using Bodies = std::span<Octagon<Number>>;

  // The bodies of one velocity.
  struct Group {
    Cycle cycle;  // The first body's cycle, which stands for the velocity of them all.
    std::vector<Octagon<Number>> bodies;
    // The octagon of each node, by the node's number. It is empty until the tree is built.
    std::vector<Octagon<Number>> bounds;

    // Builds the tree. `bounds` is set only at the end, so it stays empty if `tick` throws.
    void build(auto& tick) {
      const size_t most_leaves = std::bit_ceil(bodies.size() / kFewBodies + 1);
      std::vector<Octagon<Number>> made(2 * most_leaves);
      build(made, kRoot, bodies, tick);
      bounds = std::move(made);
    }

    // Puts in `made` the octagons of a node, whose bodies are `some`, and of the nodes below it. A
    // node is split across its longer side, and `some` is reordered so that each half is together.
    static void build(std::vector<Octagon<Number>>& made, size_t node, Bodies some, auto& tick) {
      Octagon<Number>& bound = made[node];
      bound = some[0];
      for (const Octagon<Number>& body : some) {
        bound.include(body);
        tick();
      }
      if (some.size() <= kFewBodies) return;
      const bool is_tall = bound.highs[0] - bound.lows[0] < bound.highs[1] - bound.lows[1];
      const int axis = is_tall ? 1 : 0;
      const size_t half = some.size() / 2;
      std::nth_element(some.begin(), some.begin() + half, some.end(),
                       [&](const auto& a, const auto& b) { return a.lows[axis] < b.lows[axis]; });
      build(made, 2 * node, some.first(half), tick);
      build(made, 2 * node + 1, some.subspan(half), tick);
    }
  };

  // One group's motion as another sees it. On axis i, it moves `rates[i]` cells in each `period`.
  struct Approach {
    std::array<int64_t, kOctagonAxes> rates;
    int64_t period;
    const Number& start;          // No time before this counts.
    std::optional<Number>& best;  // The earliest meeting that has been found so far.

    // Lowers `best` to the first time at which `body` may meet one of `some`, the bodies of a node.
    void search(const Octagon<Number>& body, const Group& group, size_t node, Bodies some,
                auto& tick) const {
      tick();
      if (!sooner(body, group.bounds[node])) return;
      if (some.size() <= kFewBodies) {
        for (const Octagon<Number>& other : some)
          if (std::optional<Number> time = sooner(body, other)) best = std::move(time);
        return;
      }
      search(body, group, 2 * node, some.first(some.size() / 2), tick);
      search(body, group, 2 * node + 1, some.subspan(some.size() / 2), tick);
    }

    // The first time at which the moving `body` is within reach of `other` on all four axes, if
    // that is before `best`.
    std::optional<Number> sooner(const Octagon<Number>& body, const Octagon<Number>& other) const {
      // Each axis narrows the span of time from `first` to `last`. While `has_last` is false, the
      // span has no end, and `last` means nothing.
      Number first = start;
      bool has_last = best.has_value();
      Number last = has_last ? Number(*best - 1) : start;
      for (int i = 0; i < kOctagonAxes; ++i) {
        // By the time t, the body has moved rates[i] * t / period along this axis. It is within
        // reach while that distance is from -behind to ahead. A diagonal axis adds or subtracts two
        // coordinates, so its reach is twice as long.
        const bool is_diagonal = i >= 2;
        const int64_t margin = is_diagonal ? 2 * kReach : kReach;
        Number behind = body.highs[i] - other.lows[i] + margin;
        Number ahead = other.highs[i] - body.lows[i] + margin;
        if (rates[i] == 0) {
          if (behind < 0 || ahead < 0) return std::nullopt;
          continue;
        }
        if (rates[i] < 0) std::swap(behind, ahead);  // Mirror the axis, to make the rate positive.
        const int64_t rate = std::abs(rates[i]);
        // The time of arriving at -behind is rounded up, and that of arriving at ahead down.
        first = std::max<Number>(first, -floor_divided(behind * period, rate));
        const Number end = floor_divided(ahead * period, rate);
        last = has_last ? std::min(last, end) : end;
        has_last = true;
        if (last < first) return std::nullopt;
      }
      return first;
    }
  };

  std::vector<Group> groups_;
};

}  // namespace hashlife
