// Finds or makes many nodes at once.
//
// One lookup is two cache misses in a row, the index and then the node, and a branch that cannot be
// predicted. Taken in passes, a batch's misses overlap, and the passes that every key goes through
// have no such branch.
#pragma once

#include <memory>

#include "table.hpp"

namespace hashlife {

template <class Node>
class Interner {
 public:
  using Key = typename Node::Key;

  // One thread's interner, for batches of up to `most` keys.
  Interner(Table<Node>& table, size_t most)
      : table_(table), keys_(new Key[most]), places_(new Id*[most]), lookups_(new Lookup[most]) {}

  // Gathers a batch. It lives in registers while the caller's loop runs.
  class Batch {
   public:
    explicit Batch(Interner& interner)
        : interner_(interner), keys_(interner.keys_.get()), places_(interner.places_.get()) {}

    // `place` receives the key's id by the time that `finish` returns true.
    void add(const Key& key, Id& place) {
      place = kEmpty;
      keys_[count_] = key;
      places_[count_] = &place;
      count_ += !key.empty();
    }

    // False if the table is full.
    [[nodiscard]] bool finish() { return interner_.intern(count_); }

   private:
    Interner& interner_;
    Key* keys_;
    Id** places_;
    size_t count_ = 0;
  };

  // Once all threads have stopped.
  void release() { table_.take_back(allotment_); }

 private:
  struct Lookup {
    typename Table<Node>::Probe probe;
    uint32_t guess;
    uint32_t missed;  // Entry i of the list of lookups whose guess was wrong.
  };

  bool intern(size_t count) {
    const auto view = table_.view();
    const Key* const keys = keys_.get();
    Id* const* const places = places_.get();
    Lookup* const lookups = lookups_.get();
    for (size_t i = 0; i < count; ++i) {
      lookups[i].probe = view.probe(keys[i]);
      __builtin_prefetch(view.slots + lookups[i].probe.slot);
    }
    for (size_t i = 0; i < count; ++i) {
      lookups[i].guess = view.guess(lookups[i].probe);
      __builtin_prefetch(view.nodes + lookups[i].guess);
      if constexpr (alignof(Node) < sizeof(Node))  // It may straddle two cache lines.
        __builtin_prefetch(reinterpret_cast<const char*>(view.nodes + lookups[i].guess + 1) - 1);
    }
    size_t misses = 0;
    for (size_t i = 0; i < count; ++i) {
      *places[i] = Id{lookups[i].guess | Node::kIdBit};
      lookups[misses].missed = static_cast<uint32_t>(i);
      misses += !(view.nodes[lookups[i].guess].key == keys[i]);
    }
    for (size_t miss = 0; miss < misses; ++miss) {
      const uint32_t i = lookups[miss].missed;
      if (allotment_.empty() && !table_.allot(allotment_, allotment_size())) return false;
      *places[i] = Id{view.find_or_add(keys[i], lookups[i].probe, allotment_) | Node::kIdBit};
    }
    return true;
  }

  uint32_t allotment_size() const { return std::clamp(table_.capacity() / 1024, 4u, 1024u); }

  Table<Node>& table_;
  Allotment allotment_;
  std::unique_ptr<Key[]> keys_;
  std::unique_ptr<Id*[]> places_;
  std::unique_ptr<Lookup[]> lookups_;
};

}  // namespace hashlife
