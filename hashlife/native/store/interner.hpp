// Finds or makes many nodes at once.
//
// A *key* is a node's content. Looking one up takes two cache misses in a row, first for a slot of
// the table's index and then for the node, and a jump that the processor cannot predict. So a batch
// of keys is taken in stages. Its cache misses then overlap, and the stages that every key goes
// through have no such jump.
//
// 1. *Probe*: hash the key, and prefetch the slot at which its search begins.
// 2. *Guess*: read from the index which node probably has the key, if any, and prefetch that node.
// 3. *Search*: find or add the node in the slow way, for each key that had no guess.
// 4. Compare each key with its node, and search for the few whose guess was wrong.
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
        lookups_(new Lookup[std::max(most, kLookahead)]),
        missed_(new Lookup*[most]) {}

  struct Lookup {
    Key key;
    typename Table<Node>::Probe probe;
    Id* place;  // Where the caller wants the node's id.
  };

  // Gathers a batch. It lives in registers while the caller's loop runs.
  class Batch {
   public:
    explicit Batch(Interner& interner)
        : interner_(interner),
          view_(interner.table_.view()),
          end_(interner.lookups_.get()),
          probed_early_end_(end_ + kLookahead) {}

    // `place` receives the key's id by the time that `finish` returns true.
    void add(const Key& key, Id& place) {
      std::memcpy(&end_->key, &key, sizeof key);
      end_->place = &place;
      // The first kLookahead keys are probed now, and `intern` probes the rest.
      if (end_ < probed_early_end_) probe(view_, *end_, key);
      end_ += !key.empty();  // This drops an empty key without a jump.
      place = kEmpty;        // The id of an empty key. That of any other is written later.
    }

    // Finds or makes all the nodes of the batch. Returns false if the table is full.
    [[nodiscard]] bool finish() { return interner_.intern(end_); }

   private:
    Interner& interner_;
    const View view_;
    Lookup* end_;
    Lookup* const probed_early_end_;
  };

  // How many nodes it has made since this was last asked.
  uint64_t take_made() { return std::exchange(made_, 0); }

  // Gives back its unused node numbers. All threads must have stopped.
  void release() { table_.take_back(allotment_); }

 private:
  // Slots of the index are prefetched this many keys ahead, so that the processor has work to do
  // while it waits for memory.
  static constexpr size_t kLookahead = 32;

  static void probe(const View& view, Lookup& lookup, const Key& key) {
    lookup.probe = view.probe(key);
    prefetch(view.slots + lookup.probe.slot);
  }

  // Takes the lookups before `end` through the stages. Returns false if the table is full.
  bool intern(Lookup* end) {
    const View view = table_.view();
    Lookup* const first = lookups_.get();

    Lookup** missed_end = missed_.get();
    const auto guess = [&](Lookup* lookup) {
      const uint32_t number = view.guess(lookup->probe);  // It is 0 if there is no guess.
      *lookup->place = Id{number | Node::kIdBit};
      const Node* const node = view.nodes + number;
      prefetch(node);
      if constexpr (alignof(Node) < sizeof(Node))  // It may straddle two cache lines.
        prefetch(reinterpret_cast<const char*>(node + 1) - 1);
      *missed_end = lookup;
      missed_end += number == 0;  // This lists a key with no guess, without a jump.
    };
    Lookup* behind = first;
    for (Lookup* ahead = first + kLookahead; ahead < end; ++ahead) {
      probe(view, *ahead, ahead->key);
      guess(behind++);
    }
    for (; behind != end; ++behind) guess(behind);

    Allotment allotment = allotment_;
    uint64_t made = 0;
    const auto search = [&](const Lookup& lookup) {
      if (allotment.empty()) {
        if (!table_.allot(allotment_, allotment_size())) return false;
        allotment = allotment_;
      }
      const uint32_t next_number = allotment.next;
      *lookup.place = Id{view.find_or_add(lookup.key, lookup.probe, allotment) | Node::kIdBit};
      made += allotment.next - next_number;  // A number was used only if the node is new.
      return true;
    };
    // The new nodes are made while the guessed ones are on their way from memory.
    for (Lookup** missed = missed_.get(); missed != missed_end; ++missed)
      if (!search(**missed)) return false;
    for (const Lookup* lookup = first; lookup != end; ++lookup)
      if (!(view.nodes[*lookup->place & ~Node::kIdBit].key == lookup->key)) [[unlikely]]
        if (!search(*lookup)) return false;
    allotment_ = allotment;
    made_ += made;
    return true;
  }

  // An *allotment* is a range of node numbers that the table has set aside for this thread to fill.
  uint32_t allotment_size() const { return std::clamp(table_.capacity() / 1024, 4u, 1024u); }

  Table<Node>& table_;
  Allotment allotment_;
  uint64_t made_ = 0;
  std::unique_ptr<Lookup[]> lookups_;
  std::unique_ptr<Lookup*[]> missed_;  // The lookups that had no guess.
};

}  // namespace hashlife
