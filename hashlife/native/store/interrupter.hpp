// Lets a long loop be stopped. The loop calls `tick` as it goes, and every so often that calls
// `check`, which stops the loop by throwing. So a loop ticks only where an exception is harmless.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>

namespace hashlife {

using Clock = std::chrono::steady_clock;

class Interrupter {
 public:
  std::function<void()> check;
  Clock::duration interval = std::chrono::milliseconds(50);  // The least time between checks.

  // Reports some work. One tick stands for some tens of nanoseconds of it.
  void tick(size_t ticks = 1) {
    ticks_ += ticks;
    if (ticks_ >= next_clock_read_) [[unlikely]]
      check_if_due();
  }

  uint64_t ticks() const { return ticks_; }

 private:
  static constexpr size_t kTicksBetweenClockReads = 1 << 14;

  void check_if_due() {
    next_clock_read_ = ticks_ + kTicksBetweenClockReads;
    if (!check || Clock::now() < due_) return;
    due_ = Clock::now() + interval;
    check();
  }

  uint64_t ticks_ = 0;
  uint64_t next_clock_read_ = kTicksBetweenClockReads;  // A value of `ticks_`.
  Clock::time_point due_;                               // When `check` may next be called.
};

}  // namespace hashlife
