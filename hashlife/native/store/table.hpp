// An append-only array of nodes, and the index that finds a node by its content.
//
// A node's *number* is its place in the array, and its *key* is its content. The index is an
// open-addressed array of 32-bit *slots*. A slot is 0 if it is free. Otherwise it has a node's
// number in its low bits, and above those a *tag*, which is as much of the key's hash as fits.
// Slots come in *buckets* of four. The hash chooses a bucket, and a search goes on slot by slot
// from the start of that.
//
// Many threads may find and add nodes at once, but none may do so while the table is being resized
// or collected.
#pragma once

#include <algorithm>

#include "platform/mapping.hpp"
#include "store/node.hpp"

namespace hashlife {

// Node numbers that one thread may fill without asking.
struct Allotment {
  uint32_t next = 0, end = 0;
  bool empty() const { return next == end; }
};

template <class Node>
class Table {
 public:
  using Key = typename Node::Key;

  static constexpr uint32_t kSlotsPerNode = 2;
  static constexpr size_t kBytesPerNode = sizeof(Node) + kSlotsPerNode * sizeof(uint32_t);
  static constexpr uint32_t kMinCapacity = 128;
  // An id has 31 bits for the number, and the very highest ids have special meanings (node.hpp).
  static constexpr uint32_t kMaxCapacity = (1u << 31) - 16;

  // The slot at which the search for a key begins, and the key's tag.
  struct Probe {
    uint32_t slot, tag;
  };

  // The table's addresses and sizes, which a hot loop keeps in registers. Valid until a resize.
  struct View {
    Node* nodes;
    uint32_t* slots;
    uint32_t buckets;
    uint32_t number_mask;  // The bits of a slot that hold the number.

    Probe probe(const Key& key) const {
      const uint64_t hash = key.hash();
      // The high half of the hash is taken as a fraction of 2^32, and so chooses a bucket without a
      // division. The low half gives the tag.
      const auto bucket = static_cast<uint32_t>(((hash >> 32) * buckets) >> 32);
      return {bucket * kBucketSlots, static_cast<uint32_t>(hash) & ~number_mask};
    }

    // The number of the node that probably has this key, or 0. It looks only in the first bucket,
    // where nearly every node sits. If a slot has the right tag, then XOR with that tag leaves just
    // the number. Any other tag leaves a word above `number_mask`. So taking the least of the four
    // words finds a match without a branch.
    uint32_t guess(Probe probe) const {
      const uint32_t* const bucket = slots + probe.slot;
      const auto word = [&](int i) { return load_acquire(bucket[i]) ^ probe.tag; };
      // std::min takes references, which GCC answers by spilling the words to the stack.
      const auto lesser = [](uint32_t a, uint32_t b) { return a < b ? a : b; };
      const uint32_t least = lesser(lesser(word(0), word(1)), lesser(word(2), word(3)));
      // Negating true gives a mask of all ones, so this is `least` for a match, and otherwise 0.
      return least & -uint32_t{least <= number_mask};
    }

    // Returns the number of the node with this key, and makes that node if there is none. Nodes are
    // made nowhere else. Neither the key nor the allotment may be empty.
    uint32_t find_or_add(const Key& key, Probe probe, Allotment& allotment) const {
      for (uint32_t slot = probe.slot;; slot = following(slot)) {
        uint32_t word = load_acquire(slots[slot]);
        if (word == 0) {
          nodes[allotment.next] = Node::made_of(key);
          if (compare_and_swap(slots[slot], word, probe.tag | allotment.next))
            return allotment.next++;
          // Another thread has just filled the slot, perhaps with this very key. The failed swap
          // has put the slot's new content in `word`.
        }
        // This is above `number_mask` unless the tags match.
        const uint32_t number = word ^ probe.tag;
        if (number <= number_mask && nodes[number].key == key) return number;
      }
    }

    // Indexes a node that is known not to be in the index yet.
    void insert(uint32_t number) const {
      const Probe start = probe(nodes[number].key);
      const uint32_t* const bucket = slots + start.slot;
      const auto taken = [&](int i) -> uint32_t { return load_acquire(bucket[i]) != 0; };
      // A bucket fills from the front, so adding up its taken slots skips them without a branch.
      for (uint32_t slot = start.slot + taken(0) + taken(1) + taken(2);; slot = following(slot))
        if (uint32_t free = 0; compare_and_swap(slots[slot], free, start.tag | number)) return;
    }

    uint32_t following(uint32_t slot) const {
      return slot + 1 == buckets * kBucketSlots ? 0 : slot + 1;
    }
  };

  Table(uint32_t capacity, size_t limit_bytes)
      : most_nodes_(std::min<size_t>(limit_bytes / kBytesPerNode, kMaxCapacity)) {
    resize(capacity);
  }

  static Id id_of(uint32_t number) { return Id{number ? number | Node::kIdBit : 0}; }

  const View& view() const { return view_; }
  Node& operator[](uint32_t number) const { return view_.nodes[number]; }
  uint32_t size() const { return load_acquire(size_); }
  uint32_t capacity() const { return capacity_; }
  size_t resident_bytes() const {
    return size() * sizeof(Node) + size_t{capacity_} * kSlotsPerNode * sizeof(uint32_t);
  }

  // Reserves up to `count` node numbers for one thread. Returns false if the table is full.
  bool allot(Allotment& allotment, uint32_t count) {
    uint32_t first = size();
    uint32_t end;
    do {
      end = std::min(first + count, capacity_);
    } while (!compare_and_swap(size_, first, end));
    allotment = {first, end};
    return first != end;
  }

  // Has the system supply the next page of the array, if new nodes will soon reach it. Otherwise
  // every thread would come to that page at the same time, and all would wait.
  void prepare() {
    constexpr size_t kPage = Mapping::kHugePageBytes;
    const size_t used = size() * sizeof(Node);
    size_t prepared = load_relaxed(prepared_bytes_);
    // The offset of the first page that is neither in use nor prepared already.
    const size_t page = std::max(prepared, (used / kPage + 1) * kPage);
    const bool is_reached_soon = page < used + std::min(used / 2, 2 * kPage);
    // If several threads get this far, only the one whose swap succeeds asks for the page.
    if (is_reached_soon && page < nodes_.bytes() &&
        compare_and_swap(prepared_bytes_, prepared, page + kPage))
      nodes_.populate(page, kPage);
  }

  // Takes back the unused numbers of an allotment. If they are not at the end of the table, they
  // stay as a gap of empty nodes until the next collection.
  void take_back(Allotment& allotment) {
    if (allotment.end == size_)
      size_ = allotment.next;
    else
      std::fill(view_.nodes + allotment.next, view_.nodes + allotment.end, Node{});
    allotment = {};
  }

  // Changes the capacity. That leaves every node out of the index, until `index_some` has put them
  // back. If this throws, the table is still usable.
  void resize(uint32_t capacity) {
    const uint32_t buckets = capacity / (kBucketSlots / kSlotsPerNode);
    nodes_.resize(capacity * sizeof(Node), most_nodes_ * sizeof(Node));
    view_.nodes = nodes_.as<Node>();
    prepared_bytes_ = std::min(prepared_bytes_, nodes_.bytes());
    // The array may have shrunk, and the capacity must allow for that even if the index now throws.
    capacity_ = std::min(capacity_, capacity);
    // Fresh pages are zero already, so only the slots that were in use need to be cleared.
    const size_t used_bytes = slots_.bytes();
    slots_.resize(size_t{buckets} * kBucketSlots * sizeof(uint32_t),
                  most_nodes_ * kSlotsPerNode * sizeof(uint32_t));
    cleared_bytes_ = 0;
    dirty_bytes_ = std::min(used_bytes, slots_.bytes());
    capacity_ = capacity;
    const uint32_t number_mask = std::bit_ceil(capacity) - 1;
    view_ = {nodes_.as<Node>(), slots_.as<uint32_t>(), buckets, number_mask};
    unindexed_ = {1, size_};
  }

  // The collector calls this once the survivors are at the front. Like `resize`, it leaves every
  // node out of the index.
  void truncate(uint32_t size) {
    size_ = size;
    cleared_bytes_ = 0;
    dirty_bytes_ = slots_.bytes();
    unindexed_ = {1, size_};
  }

  // After `resize` or `truncate`, the index must be cleared before it is filled. Many threads may
  // share each of those jobs. This returns how many bytes are still to be cleared.
  size_t uncleared() const { return dirty_bytes_ - std::min(dirty_bytes_, cleared_bytes_); }

  // Clears some more of the index, and returns how many kilobytes that was.
  size_t clear_some() {
    constexpr size_t kShare = 1 << 18;
    const size_t first = std::min(fetch_add_relaxed(cleared_bytes_, kShare), dirty_bytes_);
    const size_t bytes = std::min(kShare, dirty_bytes_ - first);
    std::memset(slots_.as<char>() + first, 0, bytes);
    return (bytes + 1023) / 1024;
  }

  // How many nodes are still to be put back in the index.
  uint32_t unindexed() const {
    return unindexed_.end - std::min(unindexed_.end, load_acquire(unindexed_.next));
  }

  // Puts some more nodes in the index, and tells how many.
  uint32_t index_some() {
    constexpr uint32_t kShare = 4096;
    constexpr uint32_t kLookahead = 32;
    if (unindexed() == 0) return 0;
    const uint32_t first = fetch_add_relaxed(unindexed_.next, kShare);
    // Other threads may have taken all that was left. Then `end` is `first`.
    const uint32_t end = std::clamp(unindexed_.end, first, first + kShare);
    const View view = view_;
    for (uint32_t number = first; number < end; ++number) {
      if (number + kLookahead < end)
        prefetch_to_write(view.slots + view.probe(view.nodes[number + kLookahead].key).slot);
      if (!view.nodes[number].key.empty()) view.insert(number);
    }
    return end - first;
  }

 private:
  static constexpr uint32_t kBucketSlots = 4;

  const size_t most_nodes_;  // How many the memory limit allows.
  Mapping nodes_;
  Mapping slots_;
  View view_{};
  uint32_t capacity_ = 0;
  Allotment unindexed_;            // The numbers that no thread has yet begun to index.
  size_t prepared_bytes_ = 0;      // The end of the last page that `prepare` asked for.
  size_t cleared_bytes_ = 0;       // How much of the index threads have taken on to clear.
  size_t dirty_bytes_ = 0;         // How much of the index, from its start, needed clearing.
  alignas(64) uint32_t size_ = 1;  // Node 0 is empty space, and is its own result.
};

}  // namespace hashlife
