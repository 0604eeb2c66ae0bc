// All that the kernel asks of the operating system. It is implemented in system_posix.cpp and in
// system_windows.cpp.
#pragma once

#include <cstddef>
#include <functional>

namespace hashlife::system {

// Memory comes in two steps: addresses are reserved, which costs nothing, and then some of them are
// committed, which makes them usable. Every size and address is a multiple of the page's size.
size_t page_bytes();

// False if the process has a limit on its addresses, which an idle reservation would use up.
bool has_spare_addresses();

// If the system refuses, `reserve` returns null and `commit` false. Newly committed pages are zero.
char* reserve(size_t bytes);
bool commit(char* first, size_t bytes);

// Gives the pages back, and keeps their addresses. If the system refuses, they keep their content.
bool decommit(char* first, size_t bytes);

// Gives a whole reservation back.
void release(char* first, size_t bytes);

// Has the system supply committed pages now, if it can be asked to. Their content stays as it is.
void populate(char* first, size_t bytes);

// Gives null if the system refuses. The body must outlive the thread, which must be joined.
void* start_thread(size_t stack_bytes, std::function<void()>& body);
void join_thread(void* thread);

// Sleeps for about a tenth of a millisecond.
void nap();

}  // namespace hashlife::system
