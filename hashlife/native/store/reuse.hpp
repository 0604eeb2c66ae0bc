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

  // Many threads may note at once. A young branch is asked for by its neighbours in any case.
  void note(const Id* squares, size_t count, const Table<Branch>& table) {
    if (bits_.empty()) return;
    const uint32_t size = table.size(), youth = std::min(size, table.capacity() / 8);
    const size_t old = std::min<size_t>(size - youth, bits_.size() * 64);
    for (size_t i = 0; i < count; ++i) {
      const uint32_t number = squares[i] < old ? squares[i] : kEmpty;
      uint64_t& word = bits_[number / 64];
      const uint64_t bit = uint64_t{1} << number % 64;
      // A mark lost to another thread's store costs less than a locked instruction would.
      const uint64_t seen = load_relaxed(word);
      if (!(seen & bit)) store_relaxed(word, seen | bit);
    }
  }

  // Oldest first, for as long as `visit` returns true.
  template <class Visit>
  void each(Visit visit) const {
    for (uint32_t word = 0; word < bits_.size(); ++word)
      for (uint64_t bits = bits_[word]; bits; bits &= bits - 1)
        if (!visit(Id{word * 64 + static_cast<uint32_t>(std::countr_zero(bits))})) return;
  }

 private:
  std::vector<uint64_t> bits_;
};

}  // namespace hashlife
