// Threads that take a field through its steps together.
//
// Each has its own stretch of the patches, which therefore stay in its cache, and then helps at the
// far end of the others'. A step waits only for patches that were begun, so a thread that the
// system has set aside holds nobody up for long.
#pragma once

#include <atomic>

#include "platform/thread.hpp"
#include "tiles/field.hpp"

namespace hashlife {

class Team {
 public:
  Team(Field& field, Store& store)
      : field_(field), stretches_(store.threads()), job_(store.helpers) {}
  ~Team() { has_ended_ = true; }

  Tally step(const Step& step, bool is_worth_sharing) {
    const size_t count = field_.visited_count();
    Tally tally;
    if (!is_worth_sharing || stretches_.size() == 1) {
      field_.step(step, 0, count, tally);
      return tally;
    }
    job_.begin(stretches_.size() - 1, 0, [this](size_t number) {
      for (Backoff backoff; !has_ended_; backoff.wait())
        if (work(number)) backoff = {};
    });
    step_ = step;
    tiles_ = novel_tiles_ = 0, reaches_outside_ = false, unfinished_ = count;
    const auto border = [&](size_t i) { return uint32_t(count * i / stretches_.size()); };
    for (size_t i = 0; i < stretches_.size(); ++i)
      stretches_[i].left.store({border(i), border(i + 1)}, std::memory_order_release);
    work(0);
    for (Backoff backoff; unfinished_;) backoff.wait();
    return {tiles_, novel_tiles_, reaches_outside_};
  }

 private:
  struct alignas(8) Range {
    uint32_t first, end;
  };
  struct alignas(64) Stretch {
    std::atomic<Range> left{};
  };

  // Whoever holds patches of a step may read `step_`, as that step cannot end without them.
  bool work(size_t own) {
    Tally tally;
    size_t done = 0;
    for (size_t turn = 0; turn < stretches_.size(); ++turn) {
      std::atomic<Range>& left = stretches_[(own + turn) % stretches_.size()].left;
      for (Range range = left; range.first != range.end; range = left) {
        const uint32_t count = 1 + std::min((range.end - range.first) / 16, 15u);
        const Range front{range.first, turn ? range.end - count : range.first + count};
        const Range back{front.end, range.end}, taken = turn ? back : front;
        if (!left.compare_exchange_weak(range, turn ? front : back)) continue;
        field_.step(step_, taken.first, taken.end, tally);
        done += count;
      }
    }
    if (!done) return false;
    tiles_ += tally.tiles, novel_tiles_ += tally.novel_tiles;
    if (tally.reaches_outside) reaches_outside_ = true;
    unfinished_ -= done;
    return true;
  }

  Field& field_;
  std::vector<Stretch> stretches_;
  std::atomic<bool> has_ended_{false};
  alignas(64) Step step_{};
  alignas(64) std::atomic<uint64_t> tiles_, novel_tiles_, unfinished_;
  std::atomic<bool> reaches_outside_;
  Helpers::Job job_;  // Last, so that it ends first.
};

}  // namespace hashlife
