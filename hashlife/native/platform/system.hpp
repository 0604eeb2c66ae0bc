// All that the kernel asks of the operating system. It is implemented in system_posix.cpp and in
// system_windows.cpp.
#pragma once

#include <cstddef>
#include <functional>

namespace hashlife::system {

// Memory comes in two steps: addresses are reserved, which costs nothing, and then some of them are
// committed, which makes them usable. A range of memory is given by its `first` address and its
// size in `bytes`, and both are multiples of the page's size.
size_t page_bytes();

// Whether addresses may be reserved that might never be used. That is not so if the process has a
// limit on its addresses, as under `ulimit -v`.
bool has_spare_addresses();

// If the system refuses, `reserve` returns null and `commit` false. Newly committed pages are zero.
char* reserve(size_t bytes);
bool commit(char* first, size_t bytes);

// Gives committed pages back, and keeps their addresses reserved. If the system refuses, this
// returns false, and the pages keep their content.
bool decommit(char* first, size_t bytes);

// Gives a whole reservation back.
void release(char* first, size_t bytes);

// The system normally supplies a committed page only when it is first touched. This asks for the
// pages now, on a system that allows that. Their content stays as it is.
void populate(char* first, size_t bytes);

// Runs `body` in a new thread. Returns a handle that must be passed to `join_thread`, or null if
// the system refuses. The body must outlive the thread.
void* start_thread(size_t stack_bytes, std::function<void()>& body);
void join_thread(void* thread);

// Sleeps for about a tenth of a millisecond.
void nap();

}  // namespace hashlife::system
