// A thread with a stack of a chosen size, which std::thread cannot give. Joins when destroyed.
#pragma once

#include <pthread.h>

#include <functional>
#include <new>

namespace hashlife {

class Thread {
 public:
  // Throws std::bad_alloc if the system refuses.
  Thread(size_t stack_bytes, std::function<void()> body) : body_(std::move(body)) {
    const auto run = [](void* self) -> void* {
      static_cast<Thread*>(self)->body_();
      return nullptr;
    };
    constexpr size_t kLargestPageBytes = 1 << 16;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    const bool failed =
        pthread_attr_setstacksize(&attributes, (stack_bytes | (kLargestPageBytes - 1)) + 1) ||
        pthread_create(&handle_, &attributes, run, this);
    pthread_attr_destroy(&attributes);
    if (failed) throw std::bad_alloc();
  }
  Thread(const Thread&) = delete;
  ~Thread() { pthread_join(handle_, nullptr); }

 private:
  std::function<void()> body_;
  pthread_t handle_;
};

}  // namespace hashlife
