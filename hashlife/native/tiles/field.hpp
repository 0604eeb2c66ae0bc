// Cells as flat tiles, with no hashing. docs/shortcuts.md has the argument.
//
// There are two grids of tiles, called *phases*. Phase 1 lies four bits south and east of phase 0.
// A *step* computes each tile of one phase from four of the other, so it needs no copy, and threads
// share nothing that is being written. The tile that it overwrites is that of two steps before.
// Where nothing in its input has changed since then, a tile is right already, and *sleeps*. A
// change in its input *wakes* it, so that the next step computes it.
//
// Tiles come in patches, which exist only near live cells. A *field* is all the patches of a leap.
//
// In a rule of two states, a cell is one bit. With more states, the tree holds each cell as a
// *block* of 4x4 bits (store/states.hpp). Tiles either hold those blocks as they are, or, in a
// Generations rule, may hold several *planes*, each with one bit of every cell. Coordinates here
// count the bits of a tile, from the centre of the root.
#pragma once

#include <map>
#include <optional>
#include <span>

#include "leaf/leaf_step.hpp"
#include "store/states.hpp"
#include "store/store.hpp"
#include "tiles/seen_tiles.hpp"

namespace hashlife {

struct Patch {
  static constexpr int kAcross = 4;  // In tiles.
  static constexpr int kTiles = kAcross * kAcross;
  static constexpr int kSide = kAcross * kTileSide;  // In bits.

  // Places are counted in patches, from the centre of the root. They sort in reading order.
  struct Place {
    int64_t row, column;
    auto operator<=>(const Place&) const = default;
  };

  // The four patches that the step from each phase reads. For phase 0 they are this one, and those
  // to its east, south and south-east. For phase 1 the last three are to its west, north and
  // north-west.
  const Patch* sources[2][4];

  // For each phase, the tiles that are woken by the latest changes to this patch in that phase.
  // They lie in its four *readers*, where reader n is the patch that has this one as its source n.
  // Bit 16n + t stands for tile t of reader n.
  uint64_t wakes[2];

  // If cells are blocks: where each tile of each phase changed when it was last written.
  std::array<ChangedBlocks, kTiles> changed[2];

  // A *round* is the time between two calls of Field::tidy. A patch that has slept through a whole
  // round becomes dormant, and no step visits it until it is woken.
  bool is_visited;
  bool has_woken;  // In this round.
  Place place;

  // The tiles of each phase, in reading order. Any further planes are arrays like this one, which
  // follow the patch in memory.
  Tile tiles[2][kTiles];
  static_assert(2 * kTiles == kPlaneStride);

  int64_t left() const { return place.column * kSide; }
  int64_t top() const { return place.row * kSide; }
  static size_t bytes(int planes) { return sizeof(Patch) + size_t(planes - 1) * sizeof tiles; }
};

// One step of all patches.
struct Step {
  const Rule* rule;
  const VectorPath* path;
  int phase;  // The one that is read.
  int generations;
  SeenTiles* seen = nullptr;  // If set, every tile that is computed is added to it.
};

// What the step of some patches came to.
struct Tally {
  uint64_t tiles = 0;            // Those that were computed.
  uint64_t new_tiles = 0;        // Those that had not been seen, if the step kept track.
  bool reaches_outside = false;  // Whether it woke a patch that is dormant, or does not exist.
};

class Field {
 public:
  // The level of the largest square that a field takes. Its coordinates fit in 64 bits, with room
  // for the pattern to grow.
  static constexpr int kHighestLevel = 60;

  // About how much memory a centred square needs. It gives nothing if that is more than `most`, or
  // if the square is too wide.
  static std::optional<size_t> bytes_for(const Store& store, Square centred, int planes,
                                         size_t most);

  // Copies a centred square into phase 0. A field throws std::bad_alloc rather than hold more than
  // `most_bytes`. With several planes, one bit of a tile stands for a whole block of the tree. The
  // tree is then at four times the scale in time as well, so one generation of a step counts as
  // four of the tree's.
  Field(Store& store, Square centred, int planes, size_t most_bytes);
  bool has_planes() const { return planes_ > 1; }

  // One bit of a tile stands for a square of the tree that is 2^scale() bits wide.
  int scale() const { return has_planes() ? kBlockLevel : 0; }

  // Phase 0, as a centred square.
  Square square(Store& store) const;

  size_t patch_count() const { return by_place_.size(); }
  size_t visited_count() const { return visited_.size(); }
  size_t bytes() const { return slabs_.size() * kSlabBytes; }

  // Wakes all tiles for the step from a phase, as if its cells were new.
  void wake_all(int phase);

  // Steps the visited patches from number `first_patch` up to, but not including, number `end`.
  // Threads may take different patches through one step at once.
  void step(const Step& step, size_t first_patch, size_t end, Tally& tally);

  // Sees that the next step visits every patch that the changes in a phase have woken. Any that
  // does not yet exist is made.
  void grow(int phase);

  struct Rectangle {
    int64_t left, top, right, bottom;  // The last two are just outside.
  };

  // Between steps, the cells of phase 0 may be read and edited. This calls `edit(tile, left, top)`
  // for each tile that exists in a rectangle. That call must return whether it changed the tile.
  void edit(Rectangle part, const std::function<bool(Tile&, int64_t, int64_t)>& edit);

  // A tile of phase 0, and a cell's place within it.
  struct TileCell {
    Tile* tile;
    int x, y;
  };

  // Finds a cell that is about to be changed. It makes the tile if need be, and wakes what reads
  // it.
  TileCell cell_to_change(int64_t x, int64_t y);

  // Ends a round. The cells must be in phase 0. Patches that slept through the round fall dormant,
  // or are dropped if they are empty.
  void tidy();

 private:
  // The memory for patches is taken in *slabs* of this size.
  static constexpr size_t kSlabBytes = Mapping::kHugePageBytes;

  void load(Store& store, Square part, int64_t x, int64_t y);
  void load_bits(const Cells& leaf, int64_t x, int64_t y);
  void load_planes(const Cells& leaf, int64_t x, int64_t y);
  Id built(Store& store, int level, int64_t x, int64_t y, std::span<const Patch*> patches) const;
  Patch& patch_at(Patch::Place place);
  Patch& patch_holding(int64_t x, int64_t y);
  void add_slab();
  Patch& visit(Patch& patch);
  void wake_readers(Patch& patch, int tile);
  void link(Patch& patch, const Patch* seen_as);

  const int planes_;
  const size_t most_bytes_;
  std::vector<std::unique_ptr<Mapping>> slabs_;
  std::vector<void*> free_;  // Room in the slabs for more patches.
  std::map<Patch::Place, Patch*> by_place_;
  std::vector<Patch*> visited_;  // The patches that are not dormant.
  Patch* latest_ = nullptr;      // The last that `patch_at` found in `by_place_`.
};

}  // namespace hashlife
