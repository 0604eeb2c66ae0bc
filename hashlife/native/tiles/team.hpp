// Threads that take a field through its steps together.
//
// Each thread is assigned its own range of the patches, which therefore stay in its cache. When it
// has done those, it helps at the far end of the others' ranges. A step waits only for patches that
// were begun, so a thread that the system has set aside holds nobody up for long.
#pragma once

#include <atomic>

#include "platform/backoff.hpp"
#include "platform/thread.hpp"
#include "tiles/field.hpp"

namespace hashlife {

class Team {
 public:
  Team(Field& field, Store& store)
      : field_(field), assignments_(store.threads()), job_(store.helpers) {}
  ~Team() { has_ended_ = true; }

  Tally step(const Step& step, bool is_worth_sharing) {
    const size_t patches = field_.visited_count();
    const size_t threads = assignments_.size();
    if (!is_worth_sharing || threads == 1) {
      Tally tally;
      field_.step(step, 0, patches, tally);
      return tally;
    }

    job_.begin(threads - 1, 0, [this](size_t thread) { help(thread); });
    step_ = step;
    tiles_ = 0;
    new_tiles_ = 0;
    reaches_outside_ = false;
    unfinished_ = patches;
    for (size_t thread = 0; thread < threads; ++thread) {
      const Range range{uint32_t(patches * thread / threads),
                        uint32_t(patches * (thread + 1) / threads)};
      assignments_[thread].remaining.store(range, std::memory_order_release);
    }

    work(0);
    Backoff backoff;
    while (unfinished_ > 0) backoff.wait();
    return {tiles_, new_tiles_, reaches_outside_};
  }

 private:
  struct alignas(8) Range {
    uint32_t first, end;
  };

  // The patches of one thread that nobody has begun. Each has a cache line to itself.
  struct alignas(64) Assignment {
    std::atomic<Range> remaining{};
  };

  // Takes a few patches from one end of an assignment: about a sixteenth, and at most sixteen. The
  // range is empty if none are left.
  static Range take_some(Assignment& assignment, bool from_front) {
    Range range = assignment.remaining;
    while (range.first != range.end) {
      const uint32_t count = 1 + std::min((range.end - range.first) / 16, 15u);
      const uint32_t split = from_front ? range.first + count : range.end - count;
      const Range front{range.first, split};
      const Range back{split, range.end};
      if (assignment.remaining.compare_exchange_weak(range, from_front ? back : front))
        return from_front ? front : back;
    }
    return range;
  }

  // What a helper does, for as long as the team lasts.
  void help(size_t thread) {
    Backoff backoff;
    while (!has_ended_) {
      if (work(thread)) backoff = {};
      backoff.wait();
    }
  }

  // Steps patches until none are left, and returns whether there were any. Whoever holds patches of
  // a step may read `step_`, as that step cannot end without them.
  bool work(size_t thread) {
    Tally tally;
    size_t done = 0;
    for (size_t turn = 0; turn < assignments_.size(); ++turn) {
      Assignment& assignment = assignments_[(thread + turn) % assignments_.size()];
      const bool is_own = turn == 0;
      for (;;) {
        const Range taken = take_some(assignment, is_own);
        if (taken.first == taken.end) break;
        field_.step(step_, taken.first, taken.end, tally);
        done += taken.end - taken.first;
      }
    }
    if (done == 0) return false;
    tiles_ += tally.tiles;
    new_tiles_ += tally.new_tiles;
    if (tally.reaches_outside) reaches_outside_ = true;
    unfinished_ -= done;
    return true;
  }

  Field& field_;
  std::vector<Assignment> assignments_;
  std::atomic<bool> has_ended_{false};
  alignas(64) Step step_{};

  // The tally of the step under way, and how many of its patches are not yet done.
  alignas(64) std::atomic<uint64_t> tiles_;
  alignas(64) std::atomic<uint64_t> new_tiles_;
  alignas(64) std::atomic<uint64_t> unfinished_;
  std::atomic<bool> reaches_outside_;

  Helpers::Job job_;  // It comes last, so that it is destroyed first.
};

}  // namespace hashlife
