// Waits a little longer each time: most waits are brief, but the awaited thread may have no core.
#pragma once

#include <atomic>
#include <mutex>
#include <thread>

#include "platform/intrinsics.hpp"
#include "platform/system.hpp"

namespace hashlife {

class Backoff {
 public:
  void wait() {
    if (++rounds_ > 4000) return system::nap();
    if (rounds_ > 2000) return std::this_thread::yield();
    relax();
  }

 private:
  unsigned rounds_ = 0;
};

class SpinLock {
 public:
  void lock() {
    for (Backoff backoff; is_held_.exchange(true, std::memory_order_acquire);) backoff.wait();
  }
  void unlock() { is_held_.store(false, std::memory_order_release); }

 private:
  std::atomic<bool> is_held_{false};
};

}  // namespace hashlife
