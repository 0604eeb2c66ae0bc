// The parts of a fold that makes a tree, from one tree or from two.
#pragma once

#include "walks/fold.hpp"

namespace hashlife {

struct Rebuilding {
  using Value = Id;
  Store& store;

  Id join(const std::array<Id, 4>& quarters, int) const {
    return store.join({quarters[0], quarters[1], quarters[2], quarters[3]});
  }
};

inline uint64_t pack(Id low, uint32_t high) { return low | uint64_t{high} << 32; }
inline Id low_of(uint64_t pair) { return Id(pair); }
inline Id high_of(uint64_t pair) { return Id(pair >> 32); }

struct Pairing : Rebuilding {
  using Key = uint64_t;

  std::array<Key, 4> split(Key pair, int) const {
    const Quad a = store.children(low_of(pair)), b = store.children(high_of(pair));
    return {pack(a.nw, b.nw), pack(a.ne, b.ne), pack(a.sw, b.sw), pack(a.se, b.se)};
  }
};

}  // namespace hashlife
