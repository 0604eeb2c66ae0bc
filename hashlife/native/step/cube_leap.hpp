// A leap on cubes, whose length must be a power of two.
//
// The pattern is the bottom of one flat cube. Its side faces are empty, as there is only empty
// space to the west and the north. Its top is the later pattern, which the shear has moved to the
// south-east by as many cells as the leap has generations.
#pragma once

#include <optional>

#include "cubes/recursion.hpp"

namespace hashlife {

class CubeLeap {
 public:
  // Copies a square into the memo. The size has the square's level, and the log of the leap's
  // length. The square must leave room for its cells to move by twice that length.
  CubeLeap(Store& store, const std::shared_ptr<CubeMemo>& memo, const Pin& square, CubeSize size);

  // Whether the memo that the leap began with has since been given up, so that it cannot go on.
  bool is_lost() const { return memo_.expired(); }

  // Goes on until it is done, or has solved `slice` cubes, which it adds to `solved`. If it is
  // done, it returns the later pattern, in a square of the same level and centre.
  std::optional<Square> resume(Store& store, const Rule& rule, const VectorPath& path,
                               uint64_t slice, uint64_t& solved);

 private:
  // A leap may be dropped on any thread, and so must not be the last to hold the memo's loan.
  std::weak_ptr<CubeMemo> memo_;
  CubeSize size_;
  PinList trail_;
  Pin bottom_;
};

}  // namespace hashlife
