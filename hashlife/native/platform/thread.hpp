// Threads, and the pool of them that helps with a store's work.
#pragma once

#include <algorithm>
#include <condition_variable>
#include <cstdint>
#include <list>
#include <mutex>
#include <utility>

#include "platform/system.hpp"

namespace hashlife {

// A thread whose stack has a chosen size, which std::thread cannot give. Destroying it joins it.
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

// The threads that help whoever is using a store. They are numbered from 1, as the caller is 0.
// They sleep between jobs, until they are dismissed.
class Helpers {
 public:
  ~Helpers() { dismiss(); }

  // Ends the threads. No job may be under way.
  void dismiss() {
    if (threads_.empty()) return;
    announce(threads_.size(), nullptr);
    threads_.clear();
    working_ = 0;
  }

  // One use of the helpers. Destroying a job waits for them, so its owner must first have told them
  // to stop.
  class Job {
   public:
    explicit Job(Helpers& helpers) : helpers_(helpers) {}
    Job(const Job&) = delete;
    ~Job() {
      if (count_ == 0) return;
      std::unique_lock locked(helpers_.lock_);
      helpers_.changed_.wait(locked, [&] { return helpers_.working_ == 0; });
      helpers_.body_ = nullptr;
    }

    // Has `count` helpers each call `body` with its own number. Only the first call does anything.
    // The body must use nothing on the caller's stack: see Kernel::take_gil.
    void begin(size_t count, size_t stack_bytes, std::function<void(size_t)> body) {
      if (has_begun_) return;
      has_begun_ = true;
      const bool have_another_job = helpers_.body_ != nullptr;
      if (count == 0 || have_another_job) return;
      count_ = helpers_.start_threads(count, stack_bytes);
      if (count_ > 0) helpers_.announce(count_, std::move(body));
    }

    // How many helpers took the job. They are fewer than were asked for if the system refused, or
    // if they had another job.
    size_t count() const { return count_; }
    bool has_begun() const { return has_begun_; }

   private:
    Helpers& helpers_;
    size_t count_ = 0;
    bool has_begun_ = false;
  };

 private:
  static constexpr size_t kLeastStackBytes = 1 << 20;

  // Starts threads until `count` of them exist, with large enough stacks. Returns how many there
  // are for the job, which is fewer if the system refuses.
  size_t start_threads(size_t count, size_t stack_bytes) {
    if (stack_bytes > stack_bytes_) dismiss();
    if (threads_.empty()) stack_bytes_ = std::max(stack_bytes, kLeastStackBytes);
    try {
      while (threads_.size() < count) {
        const size_t number = threads_.size() + 1;
        const uint64_t last_seen = announcements_;
        threads_.emplace_back(stack_bytes_, [=, this] { serve(number, last_seen); });
      }
    } catch (const std::bad_alloc&) {
      // Fewer threads give the same result.
    }
    return std::min(count, threads_.size());
  }

  // Wakes the first `count` threads to run a body. A null body ends them.
  void announce(size_t count, std::function<void(size_t)> body) {
    const std::lock_guard locked(lock_);
    body_ = std::move(body);
    wanted_ = count;
    working_ = count;
    ++announcements_;
    changed_.notify_all();
  }

  // The whole life of one thread.
  void serve(size_t number, uint64_t last_seen) {
    std::unique_lock locked(lock_);
    for (;;) {
      changed_.wait(locked, [&] { return announcements_ != last_seen; });
      last_seen = announcements_;
      if (number > wanted_) continue;
      if (!body_) return;
      locked.unlock();
      body_(number);
      locked.lock();
      --working_;
      if (working_ == 0) changed_.notify_all();
    }
  }

  std::mutex lock_;
  std::condition_variable changed_;
  std::function<void(size_t)> body_;  // Null between jobs.
  size_t wanted_ = 0;                 // How many threads the latest announcement was for.
  size_t working_ = 0;                // How many of those have yet to finish.
  size_t stack_bytes_ = 0;
  uint64_t announcements_ = 0;
  std::list<Thread> threads_;
};

}  // namespace hashlife
