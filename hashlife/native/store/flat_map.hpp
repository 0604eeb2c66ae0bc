// The memo of a tree walk: an open-addressed map that only grows.
#pragma once

#include <cstdlib>
#include <memory>
#include <new>

#include "platform/mapping.hpp"
#include "store/interrupter.hpp"
#include "store/node.hpp"

namespace hashlife {

inline uint64_t hash_of(Id id) { return hash_words(id, 0); }
inline uint64_t hash_of(uint64_t word) { return hash_words(word, 0); }
inline uint64_t hash_of(const Quad& quad) { return quad.hash(); }

// The zero key marks a free slot, and cannot be stored.
template <class Key, class Value>
class FlatMap {
 public:
  FlatMap() : FlatMap(64) {}

  const Value* find(const Key& key) const {
    const Entry& entry = slot_for(key);
    return entry.key == Key{} ? nullptr : &entry.value;
  }

  // Returns the value of a key, which is zero if the key is new. The reference is valid only until
  // another key is added. Nothing changes if this is interrupted.
  Value& at(const Key& key, Interrupter& interrupter) {
    if (is_full()) grow(interrupter);
    Entry& entry = slot_for(key);
    size_ += entry.key == Key{};  // A branch here could not be predicted.
    entry.key = key;
    return entry.value;
  }

  bool is_full() const { return size_ * 8 >= slots_ * 5; }
  size_t bytes() const { return slots_ * sizeof(Entry); }

 private:
  struct Entry {
    Key key;
    Value value;
  };
  struct Free {
    void operator()(Entry* entries) const { std::free(entries); }
  };

  // A table of this size or more is mapped, as the heap would keep its memory after it was freed.
  static constexpr size_t kLeastMappedBytes = 2 << 20;

  // The system zeroes a large table's pages as they are first used, so no long pause comes here.
  explicit FlatMap(size_t slots) : slots_(slots) {
    if (bytes() >= kLeastMappedBytes)
      mapped_ = Mapping(bytes());
    else
      allocated_.reset(static_cast<Entry*>(std::calloc(slots, sizeof(Entry))));
    entries_ = allocated_ ? allocated_.get() : mapped_.as<Entry>();
    if (!entries_) throw std::bad_alloc();
  }

  Entry& slot_for(const Key& key) const {
    // The top bits of the hash choose the first slot, and the search goes on to the next free one.
    size_t at = ((hash_of(key) >> 32) * slots_) >> 32;
    while (!(entries_[at].key == key) && !(entries_[at].key == Key{})) at = (at + 1) & (slots_ - 1);
    return entries_[at];
  }

  void grow(Interrupter& interrupter) {
    FlatMap larger(2 * slots_);
    for (size_t at = 0; at < slots_; ++at) {
      if (!(entries_[at].key == Key{})) larger.slot_for(entries_[at].key) = entries_[at];
      interrupter.tick();
    }
    larger.size_ = size_;
    *this = std::move(larger);
  }

  std::unique_ptr<Entry[], Free> allocated_;
  Mapping mapped_;
  Entry* entries_;
  size_t slots_;
  size_t size_ = 0;
};

}  // namespace hashlife
