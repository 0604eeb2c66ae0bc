// Threads that take a field through its steps together.
//
// A step visits a numbered list of the field's patches. Each thread is assigned its own range of
// those numbers, so that its patches stay in its cache from step to step. It takes them from the
// front, and when they are done it takes from the back of the others' ranges. So a thread that the
// system has paused holds up only the few patches that it has already taken.
//
// The thread that calls `step` has the number 0, and the others are its *helpers*.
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

  // Takes every visited patch through one step, and returns what those patches came to in all.
  Tally step(const Step& step, bool is_worth_sharing) {
    const size_t patches = field_.visited_count();
    const size_t threads = assignments_.size();
    if (!is_worth_sharing || threads == 1) {
      Tally tally;
      field_.step(step, 0, patches, tally);
      return tally;
    }

    // Only the first call starts the helpers. They then keep looking for patches until the team
    // ends, so they join this step as soon as its ranges are stored, which must come last.
    job_.begin(threads - 1, /*stack_bytes=*/0, [this](size_t thread) { help(thread); });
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
  // Some patches, by their numbers. It fits one word, so both ends can be changed atomically.
  struct alignas(8) Range {
    uint32_t first, end;
  };

  // The patches of one thread that nobody has begun. Each assignment has a cache line to itself.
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
      if (work(thread)) backoff = {};  // After any work, the pauses start short again.
      backoff.wait();
    }
  }

  // Steps patches until none are left, and returns whether there were any. A thread may read
  // `step_` only once it has taken patches. The step cannot end until those are counted off
  // `unfinished_`, so nothing overwrites `step_` meanwhile.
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

  // Destroying the job waits for the helpers, which use the members above. It comes last so that it
  // is destroyed first.
  Helpers::Job job_;
};

}  // namespace hashlife
