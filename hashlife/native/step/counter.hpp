// A leap that also gives the population of every generation on its way.
//
// It is the usual recursion, but a square remembers a series of populations beside its result. The
// cells are counted in a region that is as large as the result. In the first round, that region is
// made of the regions of the north-western four of the nine squares. In the second, it is made of
// those of that round's four squares.
//
// The region thus wanders, by less than half its width, but in the same way in all squares of a
// level. So at each generation the regions of neighbouring squares tile the plane, just as their
// results do.
#pragma once

#include <span>

#include "leaf/leaf_step.hpp"
#include "store/store.hpp"

namespace hashlife {

class Counter {
 public:
  Counter(const Rule& rule, const VectorPath& path) : rule_(rule), path_(path) {}

  // Advances a centred square by as many generations as there are `populations`, which must be a
  // power of two. The population before each generation is added to that generation's entry. This
  // must be run within Store::with_room.
  Square leap(Store& store, Square centred, std::span<uint64_t> populations);

 private:
  struct Counted {
    Id result;
    const uint32_t* populations;  // Null if all are zero.
  };
  class Recursion;
  struct Spreading;

  size_t bytes() const;
  void forget();

  const Rule& rule_;
  const VectorPath& path_;

  // These are kept from one leap to the next, until a collection changes the ids.
  FlatMap<Id, Counted> memo_;
  std::vector<std::unique_ptr<uint32_t[]>> blocks_;
  std::span<uint32_t> unused_;  // What is left of the last of the blocks, which hold the series.
  uint64_t collections_ = 0;
};

}  // namespace hashlife
