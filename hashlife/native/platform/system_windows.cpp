// The functions of system.hpp, for Windows 10 and later.
#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <process.h>
#include <windows.h>

#include "platform/system.hpp"

namespace hashlife::system {

size_t page_bytes() { return 4096; }

bool has_spare_addresses() { return true; }

char* reserve(size_t bytes) {
  return static_cast<char*>(VirtualAlloc(nullptr, bytes, MEM_RESERVE, PAGE_NOACCESS));
}

bool commit(char* first, size_t bytes) {
  return VirtualAlloc(first, bytes, MEM_COMMIT, PAGE_READWRITE) != nullptr;
}

bool decommit(char* first, size_t bytes) { return VirtualFree(first, bytes, MEM_DECOMMIT); }

void release(char* first, size_t) { VirtualFree(first, 0, MEM_RELEASE); }

// Nothing is asked for in advance here. Each page is supplied when it is first touched.
void populate(char*, size_t) {}

void* start_thread(size_t stack_bytes, std::function<void()>& body) {
  const auto run = [](void* function) -> unsigned {
    (*static_cast<std::function<void()>*>(function))();
    return 0;
  };
  // Without the flag, the whole stack would be charged to the process at once.
  return reinterpret_cast<void*>(_beginthreadex(nullptr, static_cast<unsigned>(stack_bytes), run,
                                                &body, STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr));
}

void join_thread(void* thread) {
  WaitForSingleObject(thread, INFINITE);
  CloseHandle(thread);
}

// Sleeps for about a tenth of a millisecond. That takes a high-resolution timer, as an ordinary
// sleep lasts until the clock's next tick, which may be 15 ms away.
void nap() {
  constexpr DWORD kHighResolution = 2;  // Older headers lack CREATE_WAITABLE_TIMER_HIGH_RESOLUTION.
  const HANDLE timer = CreateWaitableTimerExW(nullptr, nullptr, kHighResolution, TIMER_ALL_ACCESS);
  if (!timer) return Sleep(1);
  LARGE_INTEGER due;
  due.QuadPart = -1000;  // In tenths of a microsecond, and negative for a time from now.
  if (SetWaitableTimer(timer, &due, 0, nullptr, nullptr, FALSE))
    WaitForSingleObject(timer, INFINITE);
  CloseHandle(timer);
}

}  // namespace hashlife::system
#endif
