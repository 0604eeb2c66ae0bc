// Which branches have been asked for again, well after they were made. Those are the results most
// worth keeping through a collection. Nothing is noted until a store has had to collect.
#pragma once

#include <vector>

#include "store/table.hpp"

namespace hashlife {

class Reuse {
 public:
  // Forgets all, and watches this many branches from now on.
  void watch(uint32_t branches) { bits_.assign(branches / 64, 0); }

  // Notes that some branches were asked for. Many threads may do this at once. Young branches are
  // left out, as their neighbours ask for them in any case.
  void note(const Id* squares, size_t count, const Table<Branch>& table) {
    if (bits_.empty()) return;
    const uint32_t size = table.size();
    const uint32_t young = std::min(size, table.capacity() / 8);
    const size_t old = std::min<size_t>(size - young, bits_.size() * 64);
    for (size_t i = 0; i < count; ++i) {
      const uint32_t number = squares[i] < old ? squares[i] : kEmpty;
      uint64_t& word = bits_[number / 64];
      const uint64_t bit = uint64_t{1} << number % 64;
      // Another thread may overwrite this bit. That costs less than a locked instruction would.
      const uint64_t seen = load_relaxed(word);
      if (!(seen & bit)) store_relaxed(word, seen | bit);
    }
  }

  bool has(Id branch) const {
    return branch / 64 < bits_.size() && bits_[branch / 64] >> branch % 64 & 1;
  }

 private:
  std::vector<uint64_t> bits_;
};

}  // namespace hashlife
