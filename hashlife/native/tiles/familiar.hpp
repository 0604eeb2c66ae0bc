// Whether a tile has been seen before. That tells how well a memo would do; no cell depends on it.
#pragma once

#include <vector>

#include "leaf/leaf_step.hpp"

namespace hashlife {

class Familiar {
 public:
  // Remembers the tile too, perhaps in another's place. Many threads may ask at once.
  bool knows(const Tile& tile) {
    uint64_t hash = 0;
    for (int y = 0; y < kTileSide; y += 2)
      hash = std::rotl(hash, 7) + hash_words(tile.rows[y], tile.rows[y + 1]);
    uint16_t& slot = marks_[hash >> (64 - kSlotBits)];
    const auto mark = static_cast<uint16_t>(hash);
    if (load_relaxed(slot) == mark) return true;
    store_relaxed(slot, mark);
    return false;
  }

 private:
  static constexpr int kSlotBits = 18;

  std::vector<uint16_t> marks_ = std::vector<uint16_t>(1 << kSlotBits);
};

}  // namespace hashlife
