// The common parts of the folds that make a tree.
#pragma once

#include "walks/fold.hpp"

namespace hashlife {

// A walk that makes a tree from one tree.
struct Rebuilding : Descending<Id> {
  Id join(const std::array<Id, 4>& quarters, int) const {
    return store.join({quarters[0], quarters[1], quarters[2], quarters[3]});
  }
};

// A walk that makes a tree from two. Its key is a square of each, from the same place.
struct Pairing : Rebuilding {
  using Key = uint64_t;

  std::array<Key, 4> split(Key pair, int) const {
    const Quad a = store.children(low_of(pair));
    const Quad b = store.children(high_of(pair));
    return {pack(a.nw, b.nw), pack(a.ne, b.ne), pack(a.sw, b.sw), pack(a.se, b.se)};
  }
};

}  // namespace hashlife
