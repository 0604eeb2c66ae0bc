// The functions of system.hpp, for Linux, macOS and their kin.
#ifndef _WIN32
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <memory>

#include "platform/system.hpp"

namespace hashlife::system {

size_t page_bytes() { return static_cast<size_t>(sysconf(_SC_PAGESIZE)); }

bool has_spare_addresses() {
  rlimit limit;
  return getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur == RLIM_INFINITY;
}

char* reserve(size_t bytes) {
  void* const first = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);
  return first == MAP_FAILED ? nullptr : static_cast<char*>(first);
}

bool commit(char* first, size_t bytes) {
#ifdef MADV_HUGEPAGE
  madvise(first, bytes, MADV_HUGEPAGE);  // Huge pages only help speed, so a refusal is ignored.
#endif
  return mprotect(first, bytes, PROT_READ | PROT_WRITE) == 0;
}

// Mapping over the pages frees them at once on every system, which madvise does only on Linux.
bool decommit(char* first, size_t bytes) {
  return mmap(first, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANON | MAP_FIXED, -1, 0) != MAP_FAILED;
}

void release(char* first, size_t bytes) { munmap(first, bytes); }

// Asks for the pages now, rather than when each is first touched. This is done only on Linux.
void populate([[maybe_unused]] char* first, [[maybe_unused]] size_t bytes) {
#ifdef __linux__
  // This is MADV_POPULATE_WRITE. Wheels are built with headers that are too old to define it.
  constexpr int kPopulateWrite = 23;
  madvise(first, bytes, kPopulateWrite);
#endif
}

void* start_thread(size_t stack_bytes, std::function<void()>& body) {
  const auto run = [](void* function) -> void* {
    (*static_cast<std::function<void()>*>(function))();
    return nullptr;
  };
  auto thread = std::make_unique<pthread_t>();
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  const size_t pages = stack_bytes / page_bytes() + 1;  // Some systems accept only whole pages.
  int error = pthread_attr_setstacksize(&attributes, pages * page_bytes());
  if (!error) error = pthread_create(thread.get(), &attributes, run, &body);
  pthread_attr_destroy(&attributes);
  return error ? nullptr : thread.release();
}

void join_thread(void* thread) {
  const std::unique_ptr<pthread_t> owned(static_cast<pthread_t*>(thread));
  pthread_join(*owned, nullptr);
}

void nap() { usleep(100); }

}  // namespace hashlife::system
#endif
