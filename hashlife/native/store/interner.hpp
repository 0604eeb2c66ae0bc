// Finds or makes many nodes at once.
//
// One lookup is two cache misses in a row, the index and then the node, and a branch that cannot be
// predicted. Taken in stages, a batch's misses overlap, and the stages that every key goes through
// have no such branch.
#pragma once

#include <memory>

#include "store/table.hpp"

namespace hashlife {

template <class Node>
class Interner {
 public:
  using Key = typename Node::Key;
  using View = typename Table<Node>::View;

  // One thread's interner, for batches of up to `most` keys.
  Interner(Table<Node>& table, size_t most)
      : table_(table),
        lookups_(new Lookup[most]),
        missed_(new Lookup*[most]),
        guesses_(new uint32_t[most]) {}

  struct Lookup {
    Key key;
    typename Table<Node>::Probe probe;
    Id* place;
  };

  // Gathers a batch. It lives in registers while the caller's loop runs.
  class Batch {
   public:
    explicit Batch(Interner& interner)
        : interner_(interner), view_(interner.table_.view()), end_(interner.lookups_.get()) {}

    // `place` receives the key's id by the time that `finish` returns true.
    void add(const Key& key, Id& place) {
      const auto probe = view_.probe(key);
      prefetch(view_.slots + probe.slot);
      *end_ = {key, probe, &place};
      end_ += !key.empty();
      place = kEmpty;
    }

    // False if the table is full.
    [[nodiscard]] bool finish() { return interner_.intern(end_); }

   private:
    Interner& interner_;
    const View view_;
    Lookup* end_;
  };

  // Once all threads have stopped.
  void release() { table_.take_back(allotment_); }

 private:
  // How many nodes are on their way from memory while one is compared.
  static constexpr size_t kLookahead = 32;

  bool intern(Lookup* end) {
    const View view = table_.view();
    Lookup* const lookups = lookups_.get();
    uint32_t* const guesses = guesses_.get();
    const size_t count = static_cast<size_t>(end - lookups);
    Lookup** missed_end = missed_.get();

    const auto guess = [&](size_t i) {
      const Node* const node = view.nodes + (guesses[i] = view.guess(lookups[i].probe));
      prefetch(node);
      if constexpr (alignof(Node) < sizeof(Node))  // It may straddle two cache lines.
        prefetch(reinterpret_cast<const char*>(node + 1) - 1);
    };
    const auto check = [&](size_t i) {
      *lookups[i].place = Id{guesses[i] | Node::kIdBit};
      *missed_end = lookups + i;
      missed_end += !(view.nodes[guesses[i]].key == lookups[i].key);
    };
    const size_t ahead = std::min(count, kLookahead);
    for (size_t i = 0; i < ahead; ++i) guess(i);
    for (size_t i = ahead; i < count; ++i) guess(i), check(i - ahead);
    for (size_t i = count - ahead; i < count; ++i) check(i);

    Allotment allotment = allotment_;
    for (Lookup** missed = missed_.get(); missed != missed_end; ++missed) {
      if (allotment.empty()) {
        if (!table_.allot(allotment_, allotment_size())) return false;
        allotment = allotment_;
      }
      const auto& [key, probe, place] = **missed;
      *place = Id{view.find_or_add(key, probe, allotment) | Node::kIdBit};
    }
    allotment_ = allotment;
    return true;
  }

  uint32_t allotment_size() const { return std::clamp(table_.capacity() / 1024, 4u, 1024u); }

  Table<Node>& table_;
  Allotment allotment_;
  std::unique_ptr<Lookup[]> lookups_;
  std::unique_ptr<Lookup*[]> missed_;
  std::unique_ptr<uint32_t[]> guesses_;
};

}  // namespace hashlife
