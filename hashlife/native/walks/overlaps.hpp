// The overlapping squares of Hashlife's recursion, which advances nine of them in a first round and
// four in a second.
#pragma once

#include "store/store.hpp"

namespace hashlife {

// The nine overlapping half-sized squares of a square, in reading order.
inline std::array<Quad, 9> ninths_of(const Store& store, Id square) {
  const Quad four = store.children(square);
  const Quad nw = store.children(four.nw), ne = store.children(four.ne);
  const Quad sw = store.children(four.sw), se = store.children(four.se);
  return {nw,
          between_columns(nw, ne),
          ne,
          between_rows(nw, sw),
          middle_of(nw, ne, sw, se),
          between_rows(ne, se),
          sw,
          between_columns(sw, se),
          se};
}

// The four squares that are made of 2x2 of nine others.
inline std::array<Id, 4> quarters_of(Store& store, const std::array<Id, 9>& nine) {
  const auto from = [&](size_t i) {
    return store.join({nine[i], nine[i + 1], nine[i + 3], nine[i + 4]});
  };
  return {from(0), from(1), from(3), from(4)};
}

}  // namespace hashlife
