// The common parts of the walks that make a tree.
//
// A *walk* tells `fold` how to compute a value for each *key*, from the bottom up. Its `split`
// gives the keys of the four quarters, and its `join` combines their values. Both are also passed
// the level, which is not needed here. fold.hpp lists all the methods that a walk must have.
#pragma once

#include "walks/fold.hpp"

namespace hashlife {

// A walk that makes a tree from one tree. Its key is the id of an old square, and its value is the
// id of the new one. `Descending` supplies `split` and the `store`.
struct Rebuilding : Descending<Id> {
  Id join(const std::array<Id, 4>& quarters, int) const {
    return store.join({quarters[0], quarters[1], quarters[2], quarters[3]});
  }
};

// A walk that makes a tree from two. Its key is the ids of a square of each, from the same place,
// which are packed into the low and high halves of one word.
struct Pairing : Rebuilding {
  using Key = uint64_t;

  std::array<Key, 4> split(Key pair, int) const {
    const Quad a = store.children(low_of(pair));
    const Quad b = store.children(high_of(pair));
    return {pack(a.nw, b.nw), pack(a.ne, b.ne), pack(a.sw, b.sw), pack(a.se, b.se)};
  }
};

}  // namespace hashlife
