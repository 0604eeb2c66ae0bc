// Cells as flat tiles, with no hashing. docs/shortcuts.md has the argument.
//
// There are two grids of tiles, a few cells apart along the diagonal. A step computes each tile of
// one *phase* from four of the other, so it needs no copy, and threads share nothing that is being
// written. The tile that it overwrites is that of two steps before. Where nothing in a window has
// changed since then, its tile is right already, and sleeps.
//
// Tiles come in patches, which exist only near live cells.
#pragma once

#include <map>
#include <optional>
#include <span>

#include "leaf/leaf_step.hpp"
#include "store/states.hpp"
#include "store/store.hpp"
#include "tiles/chaos.hpp"

namespace hashlife {

struct Patch {
  static constexpr int kAcross = 4, kTiles = kAcross * kAcross, kSide = kAcross * kTileSide;
  using Place = std::pair<int64_t, int64_t>;  // Its row and column, from the centre of the root.

  // The patches that the step from each phase reads: this one, and those beside it, above or below
  // it, and on the diagonal. They are to the south-east for phase 0, and the north-west for 1.
  const Patch* sources[2][4];

  // The tiles that each phase's changes wake: 16 bits for the patch that has this one as each
  // source.
  uint64_t wakes[2];

  std::array<ChangedBlocks, kTiles>
      changed[2];  // By each tile's last step, if its cells are blocks.
  // A patch that has slept through a round is dormant. No step visits it until it is woken.
  bool is_visited, has_woken;
  Place place;

  // Any further planes follow the patch in memory.
  Tile tiles[2][kTiles];
  static_assert(2 * kTiles == kPlaneStride);
  std::pair<int64_t, int64_t> corner() const { return {place.second * kSide, place.first * kSide}; }
  static size_t bytes(int planes) { return sizeof(Patch) + size_t(planes - 1) * sizeof tiles; }
};

// One step of all patches.
struct Step {
  const Rule* rule;
  const VectorPath* path;
  int phase, generations;
  Familiar* familiar;  // If set, it is shown every tile that is computed.
};

// What some patches' step came to.
struct Tally {
  uint64_t tiles = 0, novel_tiles = 0;
  bool reaches_outside = false;
};

class Field {
 public:
  // Coordinates are 64-bit, with room to grow.
  static constexpr int kHighestLevel = 60;

  // About what a centred square needs, unless that is more than `most` or it is out of range.
  static std::optional<size_t> bytes_for(const Store& store, Square centred, int planes,
                                         size_t most);

  // It throws std::bad_alloc rather than hold more than `most_bytes`. With several planes, a bit of
  // a tile stands for a whole block of the tree, and a step counts the generations of blocks.
  Field(Store& store, Square centred, int planes, size_t most_bytes);
  int scale() const { return planes_ > 1 ? kBlockLevel : 0; }

  // Phase 0, as a centred square.
  Square square(Store& store) const;

  size_t patch_count() const { return by_place_.size(); }
  size_t visited_count() const { return visited_.size(); }
  size_t bytes() const { return slabs_.size() * kSlabBytes; }

  // Wakes all tiles for the step from a phase, as if its cells were new.
  void stir(int phase);

  // Threads may take different patches through one step at once.
  void step(const Step& step, size_t first_patch, size_t end, Tally& tally);

  // Makes the patches that the changes in a phase have woken, or has them visited again.
  void grow(int phase);

  // Between steps, the cells of phase 0 may be edited. This calls `edit(tile, x, y)` for each tile
  // that exists in a rectangle, with its corner, and wakes what reads it if that gives true.
  struct Rectangle {
    int64_t left, top, right, bottom;  // The last two are just outside.
  };
  void edit(Rectangle part, const std::function<bool(Tile&, int64_t, int64_t)>& edit);

  // The tile that holds a place, which is made if need be and taken to change. The place becomes
  // one within it.
  Tile& tile_to_change(int64_t& x, int64_t& y);

  // Ends a round, in phase 0. Patches that slept through it fall dormant, or go if they are empty.
  void tidy();

 private:
  static constexpr size_t kSlabBytes = Mapping::kHugePageBytes;

  void load(Store& store, Square part, int64_t x, int64_t y);
  Id built(Store& store, int level, int64_t x, int64_t y, std::span<const Patch*> patches) const;
  Patch& patch_at(Patch::Place place);
  Patch& patch_holding(int64_t& x, int64_t& y);
  Patch& visit(Patch& patch);
  void wake_readers(Patch& patch, int tile);
  void link(Patch& patch, const Patch* seen_as);

  const int planes_;
  const size_t most_bytes_;
  std::vector<std::unique_ptr<Mapping>> slabs_;
  std::vector<void*> free_;
  std::map<Patch::Place, Patch*> by_place_;
  std::vector<Patch*> visited_;
  Patch* latest_ = nullptr;  // The last that `patch_at` gave.
};

}  // namespace hashlife
