// How one thread waits for another without using the system's locks.
#pragma once

#include <atomic>
#include <mutex>
#include <thread>

#include "platform/intrinsics.hpp"
#include "platform/system.hpp"

namespace hashlife {

// The pause in a loop that waits for another thread. Most waits are brief, so at first it only
// spins. But the awaited thread may have no core to run on, so later it yields its own core, and at
// last it sleeps.
class Backoff {
 public:
  void wait() {
    ++rounds_;
    if (rounds_ > kRoundsBeforeSleeping)
      system::nap();
    else if (rounds_ > kRoundsBeforeYielding)
      std::this_thread::yield();
    else
      relax();
  }

 private:
  static constexpr unsigned kRoundsBeforeYielding = 2000;
  static constexpr unsigned kRoundsBeforeSleeping = 4000;

  unsigned rounds_ = 0;
};

// A lock that is taken by trying again and again, with a Backoff between the tries.
class SpinLock {
 public:
  void lock() {
    Backoff backoff;
    while (is_held_.exchange(true, std::memory_order_acquire)) backoff.wait();
  }
  void unlock() { is_held_.store(false, std::memory_order_release); }

 private:
  std::atomic<bool> is_held_{false};
};

}  // namespace hashlife
