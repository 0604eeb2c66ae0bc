// An array of nodes, and an index that finds a node by its content, for one thread.
//
// The recursion on cubes cannot overlap its lookups, as each needs the answer to the last. In an
// ordinary hash table, every new key would cost a wait for memory. But a key is made of faces, and
// most new keys hold a face that is itself new. So each key has an *anchor*, which is its youngest
// face, and is sought first in two *near* slots that belong to that face. The slots of young faces
// lie together, and are in the cache. So are those of the faces that a machine made together, when
// it later goes through the same motions again.
//
// Only a key whose anchor has no free slot goes in the *far* slots, which are found by its hash.
// Nothing is ever taken out, so a search ends at the first free slot, be it near or far.
//
// A node's *number* is its place in the array. A slot is 0 if it is free. Otherwise it has a number
// in its low bits, and above those a *tag*, which is as much of the key's hash as fits.
#pragma once

#include <algorithm>

#include "platform/mapping.hpp"
#include "store/interrupter.hpp"
#include "store/node.hpp"

namespace hashlife {

// A Node has a `key`, and a function `anchor_of` that gives the number of a key's anchor.
template <class Node>
class AnchoredTable {
 public:
  using Key = decltype(Node::key);

  // There are three far slots for every two nodes, which is enough even if all of them are far.
  static constexpr size_t kBytesPerNode = sizeof(Node) + 3 * sizeof(uint32_t) / 2;
  static constexpr size_t kBytesPerAnchor = 2 * sizeof(uint32_t);
  static constexpr uint32_t kMaxCapacity = 1u << 30;

  // The table must be resized before it is used. None of its arrays will outgrow `most_bytes`.
  explicit AnchoredTable(size_t most_bytes) : most_bytes_(most_bytes) {}

  Node& operator[](uint32_t number) const { return nodes_.as<Node>()[number]; }
  uint32_t size() const { return size_; }
  uint32_t room() const { return capacity_ - size_; }
  size_t resident_bytes() const { return size_ * sizeof(Node) + near_.bytes() + far_.bytes(); }

  // Starts to fetch the slots that a search for this key will read.
  [[gnu::always_inline]] void prefetch_slots(const Key& key) const {
    prefetch(near_slots(key));
    prefetch(first_far_slot(key.hash()));
  }

  // The number of the node that has this key, or 0 if there is none.
  [[gnu::always_inline]] uint32_t find(const Key& key) const {
    const uint64_t hash = key.hash();
    return *search(key, hash, /*may_be_present=*/true) & number_mask_;
  }

  // Does the same, but first makes the node if there is none. The table must have room.
  [[gnu::always_inline]] uint32_t find_or_add(const Key& key) {
    const uint64_t hash = key.hash();
    uint32_t& slot = *search(key, hash, /*may_be_present=*/true);
    if (slot == 0) {
      (*this)[size_] = Node{key};
      slot = tag_of(hash) | size_++;
    }
    return slot & number_mask_;
  }

  // Makes room for so many nodes, whose anchors have numbers below `anchors`. That leaves every
  // node out of the index, until `finish_index` has put them back.
  void resize(uint32_t capacity, uint32_t anchors) {
    far_count_ = capacity + capacity / 2;
    nodes_.resize(capacity * sizeof(Node), most_bytes_);
    near_.resize(anchors * kBytesPerAnchor, most_bytes_);
    far_.resize(far_count_ * sizeof(uint32_t), most_bytes_);
    capacity_ = capacity;
    number_mask_ = std::bit_ceil(capacity) - 1;
    truncate(size_);
  }

  // A collection calls this once the survivors are at the front. It too leaves out every node.
  void truncate(uint32_t size) {
    size_ = size;
    next_to_index_ = 0;
  }

  // Puts back the nodes that are left out of the index. If this is interrupted, another call goes
  // on from where it stopped.
  void finish_index(Interrupter& interrupter) {
    constexpr uint32_t kLookahead = 16;
    if (next_to_index_ == 0) {
      std::memset(near_.as<char>(), 0, near_.bytes());
      std::memset(far_.as<char>(), 0, far_.bytes());
      next_to_index_ = 1;
    }
    for (; next_to_index_ < size_; ++next_to_index_) {
      interrupter.tick();
      if (next_to_index_ + kLookahead < size_)
        prefetch_to_write(first_far_slot((*this)[next_to_index_ + kLookahead].key.hash()));
      const Key& key = (*this)[next_to_index_].key;
      const uint64_t hash = key.hash();
      *search(key, hash, /*may_be_present=*/false) = tag_of(hash) | next_to_index_;
    }
    next_to_index_ = kMaxCapacity;  // New nodes are indexed as they are made.
  }

 private:
  uint32_t tag_of(uint64_t hash) const { return static_cast<uint32_t>(hash) & ~number_mask_; }

  uint32_t* near_slots(const Key& key) const {
    return near_.as<uint32_t>() + 2 * size_t{Node::anchor_of(key)};
  }

  // The high half of the hash is taken as a fraction of 2^32, which saves a division.
  uint32_t* first_far_slot(uint64_t hash) const {
    return far_.as<uint32_t>() + (((hash >> 32) * far_count_) >> 32);
  }

  // The slot that holds a key's node, or else the free one in which that belongs.
  [[gnu::always_inline]] uint32_t* search(const Key& key, uint64_t hash,
                                          bool may_be_present) const {
    const auto ends_at = [&](const uint32_t* slot) {
      if (*slot == 0) return true;
      const uint32_t number = *slot ^ tag_of(hash);  // This is above the mask unless tags match.
      return may_be_present && number <= number_mask_ && (*this)[number].key == key;
    };
    uint32_t* slot = near_slots(key);
    if (ends_at(slot)) return slot;
    if (ends_at(slot + 1)) return slot + 1;
    for (slot = first_far_slot(hash); !ends_at(slot);)
      if (++slot == far_.as<uint32_t>() + far_count_) slot = far_.as<uint32_t>();
    return slot;
  }

  const size_t most_bytes_;
  Mapping nodes_;
  Mapping near_;
  Mapping far_;
  size_t far_count_ = 0;
  uint32_t capacity_ = 1;
  uint32_t size_ = 1;  // Node 0 is empty space, and is never in the index.
  uint32_t number_mask_ = 0;
  uint32_t next_to_index_ = 0;  // While this is 0, the slots have yet to be cleared.
};

}  // namespace hashlife
