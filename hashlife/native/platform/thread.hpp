// A thread with a stack of a chosen size, which std::thread cannot give. Joins when destroyed.
#pragma once

#include <functional>
#include <new>
#include <utility>

#include "platform/system.hpp"

namespace hashlife {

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

}  // namespace hashlife
