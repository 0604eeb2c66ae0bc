// What standard C++ cannot say, or says slowly: atomic access to plain memory, and hints to the
// processor.
#pragma once

#include <cstdint>

// Makes a vector from some of the lanes, or elements, of `a` and `b`. The further arguments choose
// them by number, counting through the lanes of `a` and then on through those of `b`.
#ifdef __clang__
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, decltype(a){__VA_ARGS__})
#endif

namespace hashlife {

template <class T>
T load_acquire(const T& place) {
  return __atomic_load_n(&place, __ATOMIC_ACQUIRE);
}

template <class T>
T load_relaxed(const T& place) {
  return __atomic_load_n(&place, __ATOMIC_RELAXED);
}

template <class T>
void store_release(T& place, T value) {
  __atomic_store_n(&place, value, __ATOMIC_RELEASE);
}

template <class T>
void store_relaxed(T& place, T value) {
  __atomic_store_n(&place, value, __ATOMIC_RELAXED);
}

template <class T>
T fetch_add_relaxed(T& place, T value) {
  return __atomic_fetch_add(&place, value, __ATOMIC_RELAXED);
}

// Stores `value` if the place holds `expected`. Otherwise it sets `expected` to what the place
// holds, and returns false.
template <class T>
bool compare_and_swap(T& place, T& expected, T value) {
  return __atomic_compare_exchange_n(&place, &expected, value, /*weak=*/false, __ATOMIC_ACQ_REL,
                                     __ATOMIC_ACQUIRE);
}

// These two start to fetch memory into the cache. Unless they are inlined at once, GCC may find
// that they have no effect and drop their calls.
[[gnu::always_inline]] inline void prefetch(const void* address) { __builtin_prefetch(address); }
[[gnu::always_inline]] inline void prefetch_to_write(const void* address) {
  __builtin_prefetch(address, 1);
}

// Tells the processor that this thread is waiting in a loop.
inline void relax() {
#ifdef __x86_64__
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("isb");
#endif
}

// Mixes two words for a hash, by combining the two halves of their 128-bit product.
inline uint64_t fold_multiply(uint64_t a, uint64_t b) {
  const __uint128_t product = static_cast<__uint128_t>(a) * b;
  return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
}

}  // namespace hashlife
