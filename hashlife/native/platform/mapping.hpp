// Zeroed pages straight from the system, so that what the store frees really leaves the process.
#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <new>
#include <utility>

namespace hashlife {

class Mapping {
 public:
  static constexpr size_t kHugePageBytes = size_t{2} << 20;

  Mapping() = default;
  explicit Mapping(size_t bytes) : bytes_(rounded(bytes)) {
    address_ =
        checked(mmap(nullptr, bytes_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0));
    ask_for_huge_pages();
  }
  Mapping(const Mapping&) = delete;
  Mapping& operator=(Mapping&& other) noexcept {
    std::swap(address_, other.address_);
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~Mapping() {
    if (address_) munmap(address_, bytes_);
  }

  template <class T>
  T* as() const {
    return static_cast<T*>(address_);
  }

  // Keeps the content, though perhaps not the address. Changes nothing if it throws.
  void resize(size_t bytes) {
    bytes = rounded(bytes);
    if (bytes == bytes_) return;
// The thread sanitizer does not follow a remapping.
#if defined(MREMAP_MAYMOVE) && !defined(__SANITIZE_THREAD__)
    if (address_) {
      address_ = checked(mremap(address_, bytes_, bytes, MREMAP_MAYMOVE));
      bytes_ = bytes;
      ask_for_huge_pages();
      return;
    }
#endif
    Mapping fresh(bytes);
    if (address_) std::memcpy(fresh.address_, address_, std::min(bytes, bytes_));
    *this = std::move(fresh);
  }

  // Fresh pages are zero already, and cost far more than clearing those at hand.
  void resize_cleared(size_t bytes) {
    const size_t used = std::min(bytes_, rounded(bytes));
    resize(bytes);
    std::memset(address_, 0, used);
  }

  // Has the system supply some pages now, if it can be asked to. Their content stays as it is.
  void populate([[maybe_unused]] size_t offset, [[maybe_unused]] size_t bytes) const {
#ifdef MADV_POPULATE_WRITE
    madvise(as<char>() + offset, bytes, MADV_POPULATE_WRITE);
#endif
  }

  size_t bytes() const { return bytes_; }

  void clear() { std::memset(address_, 0, bytes_); }

 private:
  // Linux aligns a mapping for huge pages only if it is a whole number of them.
  static size_t rounded(size_t bytes) {
    const size_t unit = bytes >= kHugePageBytes / 2 ? kHugePageBytes : 4096;
    return (bytes + unit - 1) / unit * unit;
  }

  static void* checked(void* address) {
    if (address == MAP_FAILED) throw std::bad_alloc();
    return address;
  }

  void ask_for_huge_pages() {
#ifdef MADV_HUGEPAGE
    if (bytes_ >= kHugePageBytes) madvise(address_, bytes_, MADV_HUGEPAGE);
#endif
  }

  void* address_ = nullptr;
  size_t bytes_ = 0;
};

}  // namespace hashlife
