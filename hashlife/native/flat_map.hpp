// The memo of a tree walk: an open-addressed map that only grows.
#pragma once

#include <vector>

#include "node.hpp"

namespace hashlife {

inline uint64_t hash_of(Id id) { return hash_words(id, 0); }
inline uint64_t hash_of(uint64_t word) { return hash_words(word, 0); }
inline uint64_t hash_of(const Quad& quad) { return quad.hash(); }

// The zero key marks a free slot, and cannot be stored.
template <class Key, class Value>
class FlatMap {
 public:
  const Value* find(const Key& key) const {
    const Entry& entry = entries_[position(key)];
    return entry.key == Key{} ? nullptr : &entry.value;
  }

  // The key must be new.
  void add(const Key& key, const Value& value) {
    if (size_ * 8 >= entries_.size() * 5) grow();
    entries_[position(key)] = {key, value};
    ++size_;
  }

  size_t bytes() const { return entries_.size() * sizeof(Entry); }

 private:
  struct Entry {
    Key key;
    Value value;
  };

  size_t position(const Key& key) const {
    const size_t mask = entries_.size() - 1;
    size_t at = (hash_of(key) >> 32) * entries_.size() >> 32;
    while (!(entries_[at].key == key) && !(entries_[at].key == Key{})) at = (at + 1) & mask;
    return at;
  }

  void grow() {
    std::vector<Entry> old(entries_.size() * 2);
    old.swap(entries_);
    for (const Entry& entry : old)
      if (!(entry.key == Key{})) entries_[position(entry.key)] = entry;
  }

  std::vector<Entry> entries_ = std::vector<Entry>(64);
  size_t size_ = 0;
};

}  // namespace hashlife
