// The nodes of a table that a collection keeps, which are its *survivors*. They slide to the front
// of the table in order, so that a higher number still means a younger node.
#pragma once

#include <algorithm>
#include <atomic>
#include <vector>

#include "platform/backoff.hpp"
#include "store/table.hpp"

namespace hashlife {

// The survivors of one table, and the number that each will have. Node n is marked by bit n % 64 of
// word n / 64. Number 0 stands for empty space, and always survives.
class Survivors {
 public:
  explicit Survivors(uint32_t size) : words_(size / 64 + 1) { add(0); }

  bool has(uint32_t number) const {
    return (load_relaxed(words_[number / 64].bits) >> (number % 64)) & 1;
  }

  // Adds a survivor, and returns whether this thread was the first to do so.
  bool add(uint32_t number) {
    const uint64_t bit = uint64_t{1} << (number % 64);
    return !has(number) &&
           !(__atomic_fetch_or(&words_[number / 64].bits, bit, __ATOMIC_RELAXED) & bit);
  }

  // Numbers the survivors, once all have been added. The next three functions rest on this.
  void count() {
    for (Word& word : words_) {
      word.before = total_;
      total_ += count_bits(word.bits);
    }
  }
  uint32_t total() const { return total_; }

  // A survivor's new number is the count of the survivors that come before it.
  uint32_t new_number(uint32_t number) const {
    const Word word = words_[number / 64];
    const uint64_t lower_bits = (uint64_t{1} << (number % 64)) - 1;
    return word.before + count_bits(word.bits & lower_bits);
  }

  // Moves the next few survivors to their new places, storing `changed(node)` for each. Returns how
  // many nodes it has passed over, dead or alive, which is 0 once all are done.
  template <class Node, class Changed>
  size_t move_some(Table<Node>& table, Changed changed);

  // Moves all the survivors on this thread alone, and cuts the table down to them.
  void move_all(auto& table, auto changed) {
    uint32_t place = 0;
    for (uint32_t word = 0; word < words_.size(); ++word)
      each_bit(words_[word].bits, [&](int bit) {
        table[place++] = changed(table[64 * word + static_cast<uint32_t>(bit)]);
      });
    table.truncate(total_);
  }

 private:
  // A thread moves the survivors of this many words at a time.
  static constexpr size_t kWordsAtOnce = 32;

  struct Word {
    uint64_t bits;
    uint32_t before;  // The survivors in all earlier words.
  };
  std::vector<Word> words_;
  uint32_t total_ = 0;
  alignas(64) std::atomic<size_t> taken_{0};  // The words that threads have begun to move.
  alignas(64) std::atomic<size_t> read_{0};   // The words whose nodes have been copied out.
};

// Survivors move towards the front, where they may overwrite nodes that another thread has yet to
// move. So a thread first copies its survivors out of the table, and writes them back only once
// all the earlier ones have been copied out too.
template <class Node, class Changed>
size_t Survivors::move_some(Table<Node>& table, Changed changed) {
  const size_t first = taken_.fetch_add(kWordsAtOnce);
  if (first >= words_.size()) return 0;
  Node moved[64 * kWordsAtOnce];
  Node* end = moved;
  for (size_t word = first; word < std::min(first + kWordsAtOnce, words_.size()); ++word)
    for (uint64_t bits = words_[word].bits; bits; bits &= bits - 1)
      *end++ = changed(table[uint32_t(64 * word) + uint32_t(std::countr_zero(bits))]);
  for (Backoff backoff; read_ != first;) backoff.wait();
  read_ = first + kWordsAtOnce;
  std::copy(moved, end, &table[words_[first].before]);
  return 64 * std::min(kWordsAtOnce, words_.size() - first);
}

}  // namespace hashlife
