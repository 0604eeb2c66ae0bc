// Zeroed pages straight from the system, so that what the store frees really leaves the process.
//
// A large table must never exist twice, or growing it would break the memory limit. So it reserves
// addresses for the most that it may come to, which takes no memory. It then grows in place by
// *committing* pages, which makes them usable, and shrinks by decommitting them. Where addresses
// are scarce it moves instead, and gives back each old piece as soon as that is copied.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <new>
#include <utility>

#include "platform/system.hpp"

namespace hashlife {

class Mapping {
 public:
  static constexpr size_t kHugePageBytes = size_t{2} << 20;

  Mapping() = default;
  explicit Mapping(size_t bytes) { resize(bytes, bytes); }
  Mapping(const Mapping&) = delete;
  Mapping& operator=(Mapping&& other) noexcept {
    std::swap(address_, other.address_);
    std::swap(bytes_, other.bytes_);
    std::swap(reserved_bytes_, other.reserved_bytes_);
    return *this;
  }
  ~Mapping() {
    if (address_) system::release(address_, reserved_bytes_);
  }

  template <class T>
  T* as() const {
    return reinterpret_cast<T*>(address_);
  }

  // Changes the size. That keeps the content, though perhaps not the address. If it throws, nothing
  // has changed. `most_bytes` is the largest size that the mapping is ever expected to have.
  void resize(size_t bytes, size_t most_bytes) {
    bytes = rounded(bytes);
    if (bytes == bytes_) return;
    // A small mapping reserves nothing extra: it is cheap to move, and a process may have very
    // many.
    const bool reserves_extra = bytes >= kHugePageBytes && system::has_spare_addresses();
    const size_t wanted_reservation = reserves_extra ? std::max(bytes, rounded(most_bytes)) : bytes;
    if (wanted_reservation != reserved_bytes_ && move(bytes, wanted_reservation)) return;
    // Either the reservation is right already, or the system has refused the one that was wanted.
    const bool is_done = bytes <= reserved_bytes_ ? resize_in_place(bytes) : move(bytes, bytes);
    if (!is_done) throw std::bad_alloc();
  }

  // Asks the system to supply these pages now, rather than when each is first touched.
  void populate(size_t offset, size_t bytes) const { system::populate(address_ + offset, bytes); }

  size_t bytes() const { return bytes_; }

 private:
  // Rounds a size up to whole pages. From half a huge page on it rounds to huge pages, as Linux
  // aligns a mapping for those only if it is a whole number of them.
  static size_t rounded(size_t bytes) {
    const size_t unit = bytes >= kHugePageBytes / 2 ? kHugePageBytes : system::page_bytes();
    return (bytes + unit - 1) / unit * unit;
  }

  // Commits or decommits pages at the end, and returns whether the system agreed. Pages that it
  // would not take back must stay counted in `bytes_`, or a later growth would take their old
  // content for zeros.
  bool resize_in_place(size_t bytes) {
    const bool is_done = bytes < bytes_ ? system::decommit(address_ + bytes, bytes_ - bytes)
                                        : system::commit(address_ + bytes_, bytes - bytes_);
    if (is_done) bytes_ = bytes;
    return is_done;
  }

  // Moves the content to a new reservation, and returns whether the system agreed.
  bool move(size_t bytes, size_t reserved_bytes) {
    Mapping fresh;
    fresh.reserved_bytes_ = reserved_bytes;
    fresh.address_ = system::reserve(reserved_bytes);
    if (!fresh.address_ || !fresh.resize_in_place(bytes)) return false;
    const size_t kept = std::min(bytes, bytes_);
    for (size_t done = 0; done < kept; done += kHugePageBytes) {
      const size_t piece = std::min(kHugePageBytes, kept - done);
      std::memcpy(fresh.address_ + done, address_ + done, piece);
      system::decommit(address_ + done, piece);
    }
    *this = std::move(fresh);
    return true;
  }

  char* address_ = nullptr;
  size_t bytes_ = 0;
  size_t reserved_bytes_ = 0;
};

}  // namespace hashlife
