// Threads, and the ways in which they wait for each other.
#pragma once

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <list>
#include <mutex>
#include <thread>
#include <utility>

#include "platform/intrinsics.hpp"
#include "platform/system.hpp"

namespace hashlife {

// Waits a little longer each time: most waits are brief, but the awaited thread may have no core.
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

// Its stack has a chosen size, which std::thread cannot give. It joins when it is destroyed.
class Thread {
 public:
  // Throws std::bad_alloc if the system refuses.
  Thread(size_t stack_bytes, std::function<void()> body)
      : body_(std::move(body)), handle_(system::start_thread(stack_bytes, body_)) {
    if (!handle_) throw std::bad_alloc();
  }
  Thread(const Thread&) = delete;
  ~Thread() { system::join_thread(handle_); }

 private:
  std::function<void()> body_;
  void* const handle_;
};

// Those that help whoever is using a store. They sleep between jobs, until they are dismissed.
class Helpers {
 public:
  ~Helpers() { dismiss(); }

  // It is for a time when there is no job.
  void dismiss() {
    if (threads_.empty()) return;
    announce(threads_.size(), nullptr);
    threads_.clear();
    working_ = 0;
  }

  // Its end waits for the helpers, so whoever holds it must first have told them to stop.
  class Job {
   public:
    explicit Job(Helpers& helpers) : helpers_(helpers) {}
    Job(const Job&) = delete;
    ~Job() {
      std::unique_lock locked(helpers_.lock_);
      helpers_.changed_.wait(locked, [&] { return !count_ || !helpers_.working_; });
      if (count_) helpers_.body_ = nullptr;
    }

    // Has them call `body(1)`, `body(2)` and so on, unless it has begun before. The body must use
    // nothing on the caller's stack: see Kernel::take_gil.
    void begin(size_t count, size_t stack_bytes, std::function<void(size_t)> body) {
      if (!std::exchange(has_begun_, true) && count && !helpers_.body_)
        if ((count_ = helpers_.hire(count, stack_bytes)))
          helpers_.announce(count_, std::move(body));
    }
    // It is fewer than were asked for if the system refuses, or if they have another job.
    size_t count() const { return count_; }
    bool has_begun() const { return has_begun_; }

   private:
    Helpers& helpers_;
    size_t count_ = 0;
    bool has_begun_ = false;
  };

 private:
  size_t hire(size_t count, size_t stack_bytes) {
    if (stack_bytes > stack_bytes_) dismiss();
    if (threads_.empty()) stack_bytes_ = std::max(stack_bytes, kLeastStackBytes);
    try {
      while (threads_.size() < count)
        threads_.emplace_back(stack_bytes_, [this, number = threads_.size() + 1, seen = jobs_] {
          serve(number, seen);
        });
    } catch (const std::bad_alloc&) {
    }
    return std::min(count, threads_.size());
  }

  void announce(size_t count, std::function<void(size_t)> body) {
    const std::lock_guard locked(lock_);
    body_ = std::move(body), wanted_ = working_ = count, ++jobs_;
    changed_.notify_all();
  }

  void serve(size_t number, uint64_t seen) {
    for (std::unique_lock locked(lock_);;) {
      changed_.wait(locked,
                    [&] { return std::exchange(seen, jobs_) != jobs_ && number <= wanted_; });
      if (!body_) return;
      locked.unlock();
      body_(number);
      locked.lock();
      if (!--working_) changed_.notify_all();
    }
  }

  static constexpr size_t kLeastStackBytes = 1 << 20;
  std::mutex lock_;
  std::condition_variable changed_;
  std::function<void(size_t)> body_;
  size_t wanted_ = 0, working_ = 0, stack_bytes_ = 0;
  uint64_t jobs_ = 0;
  std::list<Thread> threads_;
};

}  // namespace hashlife
