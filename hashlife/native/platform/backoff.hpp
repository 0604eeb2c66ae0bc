// Waits a little longer each time: most waits are brief, but the awaited thread may have no core.
#pragma once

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

}  // namespace hashlife
