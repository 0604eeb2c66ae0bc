// A leap that also gives the population of every generation on its way.
//
// It is the usual recursion, which advances nine overlapping squares in a first round and four in a
// second. But beside its result, a square remembers a *series*: the population of its *region* at
// each generation of its stride. The region is as large as the result, and in the smallest squares
// it is in the same place. In a larger square it is made of four regions of the level below: first
// those of the north-western four of the nine squares, and then those of the second round's four.
//
// A region is thus off centre at times, by less than half its width, but in the same way in all
// squares of a level. So at each generation the regions of neighbouring squares tile the plane,
// just as their results do.
#pragma once

#include <span>

#include "leaf/leaf_step.hpp"
#include "store/store.hpp"

namespace hashlife {

class Counter {
 public:
  Counter(const Rule& rule, const VectorPath& path) : rule_(rule), path_(path) {}

  // Advances a square, and returns a later one that has the same centre. It goes one generation for
  // each entry of `populations`, whose length must be a power of two from 16 to 4096. The
  // population before each generation is added to that generation's entry. This must be run within
  // Store::with_room.
  Square leap(Store& store, Square centred, std::span<uint64_t> populations);

 private:
  // A square's result and its series.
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
  std::vector<std::unique_ptr<uint32_t[]>> blocks_;  // The memory that holds the series.
  std::span<uint32_t> unused_;                       // What is left of the last block.
  uint64_t collections_ = 0;  // How many the store had made at the last leap.
};

}  // namespace hashlife
