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

// The threads that help whichever thread is using a store. That thread has the number 0, so the
// helpers are numbered from 1. They sleep between jobs, until they are dismissed.
class Helpers {
 public:
  ~Helpers() { dismiss(); }

  // Ends the threads. No job may be under way.
  void dismiss() {
    if (threads_.empty()) return;
    announce(threads_.size(), nullptr);
    threads_.clear();  // This waits for each to end.
    working_ = 0;      // A thread that ends does not count itself off.
  }

  // One use of the helpers, in which each calls a function, the job's *body*. Destroying a job
  // waits until all those calls have returned, so its owner must first see to it that they will.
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

    // Has `count` helpers each call `body` with its own number. It does nothing if the job has
    // already begun. The body must use nothing on the caller's stack, because Python may free that
    // stack as it exits, while the helpers run on. Kernel::take_gil says how.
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
    if (stack_bytes > stack_bytes_) dismiss();  // A stack cannot grow, so its thread is replaced.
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

  // The whole life of one thread. It sleeps until the count of announcements passes `last_seen`,
  // and acts on the new announcement if that is meant for it.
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
  size_t stack_bytes_ = 0;            // The size of every thread's stack.
  uint64_t announcements_ = 0;        // How many times `announce` has been called.
  std::list<Thread> threads_;
};

}  // namespace hashlife
