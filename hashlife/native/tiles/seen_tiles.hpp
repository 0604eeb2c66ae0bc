// A rough record of the tiles that have been seen before. The more tiles recur, the better a memo
// would do, so this tells when a leap should change from tiles to the recursion. A mistake in the
// record can cost time, but cannot make a cell wrong.
#pragma once

#include <vector>

#include "leaf/leaf_step.hpp"

namespace hashlife {

class SeenTiles {
 public:
  // Remembers a tile, which may displace another, and returns whether it was new. Many threads may
  // add at once.
  bool add(const Tile& tile) {
    uint64_t hash = 0;
    for (int y = 0; y < kTileSide; y += 2)
      hash = std::rotl(hash, 7) + hash_words(tile.rows[y], tile.rows[y + 1]);
    uint16_t& slot = fingerprints_[hash >> (64 - kSlotsLog2)];
    const auto fingerprint = static_cast<uint16_t>(hash);
    if (load_relaxed(slot) == fingerprint) return false;
    store_relaxed(slot, fingerprint);
    return true;
  }

 private:
  static constexpr int kSlotsLog2 = 18;

  // The top bits of a tile's hash choose a slot here. The slot keeps the low 16 bits of the hash,
  // as the *fingerprint* of the latest tile to have used it.
  std::vector<uint16_t> fingerprints_ = std::vector<uint16_t>(1 << kSlotsLog2);
};

}  // namespace hashlife
