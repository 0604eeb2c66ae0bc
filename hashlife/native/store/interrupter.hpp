// Lets a long loop be stopped. The check may throw, so a loop ticks only where that is harmless.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>

namespace hashlife {

using Clock = std::chrono::steady_clock;

class Interrupter {
 public:
  std::function<void()> check;
  Clock::duration interval = std::chrono::milliseconds(50);

  // A unit of work is some nanoseconds.
  void tick(size_t work = 1) {
    work_ += work;
    if (work_ >= kWorkBetweenClockReads) [[unlikely]]
      check_if_due();
  }

 private:
  static constexpr size_t kWorkBetweenClockReads = 1 << 14;

  void check_if_due() {
    work_ = 0;
    if (!check || Clock::now() < due_) return;
    due_ = Clock::now() + interval;
    check();
  }

  size_t work_ = 0;
  Clock::time_point due_;
};

}  // namespace hashlife
