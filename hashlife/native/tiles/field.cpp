// field.hpp explains phases, sources, readers, blocks and planes.
//
// A tile's *rim* is the eight rows and the eight columns of it that also lie in the inputs of its
// neighbours. They are its first in phase 0, and its last in phase 1.
#include "tiles/field.hpp"

namespace hashlife {
namespace {

constexpr uint64_t kWholeRow = (uint64_t{1} << kTileSide) - 1;
constexpr int kTileBlocks = kTileSide / kBlockSide;  // The blocks along one side of a tile.
constexpr ChangedBlocks kAllBlocks{(1 << kTileBlocks) - 1, (1 << kTileBlocks) - 1};

// One empty patch, with empty planes after it, stands for every patch that does not exist.
struct {
  Patch patch;
  Tile planes[kMostPlanes - 1][kPlaneStride];
} nowhere;
const Patch& outside = nowhere.patch;

// The sources of a step lie to the south-east for phase 0, and to the north-west for phase 1.
constexpr int direction_of(int phase) { return phase == 0 ? 1 : -1; }

// A tile near a patch: which of that patch's four sources it lies in, and its number there.
struct NearbyTile {
  uint8_t source, tile;
};

// For each phase and tile, the tiles that lie four *ways* from it, in that phase's direction. Way 0
// is the tile itself, 1 is beside it, 2 is above or below it, and 3 is on the diagonal. A patch's
// sources are numbered in the same manner. To compute the tile, the step from that phase reads
// these four. The next step then reads the new tile to compute the same four.
constexpr auto kNearby = [] {
  constexpr int kAcross = Patch::kAcross;
  std::array<std::array<std::array<NearbyTile, 4>, Patch::kTiles>, 2> nearby{};
  for (int phase = 0; phase < 2; ++phase)
    for (int tile = 0; tile < Patch::kTiles; ++tile)
      for (int way = 0; way < 4; ++way) {
        const int x = (tile % kAcross) + (way % 2) * direction_of(phase);
        const int y = (tile / kAcross) + (way / 2) * direction_of(phase);
        int source = 0;
        if (x < 0 || x >= kAcross) source += 1;
        if (y < 0 || y >= kAcross) source += 2;
        const int column = (x + kAcross) % kAcross;
        const int row = (y + kAcross) % kAcross;
        nearby[phase][tile][way] = {uint8_t(source), uint8_t(row * kAcross + column)};
      }
  return nearby;
}();

// The first row, and also the first column, of the rim in a tile that the step from `phase` writes.
int rim_begin(int phase) { return phase == 0 ? TileInput<0>::kRimBegin : TileInput<1>::kRimBegin; }

// Adds to `wakes` the tiles that read a change, in a tile that the step from `phase` writes.
void wake(uint64_t& wakes, int phase, int tile, TileChange change) {
  // A change has a bit for each column that changed in any row (`columns`), and for each that
  // changed in the rows of the rim (`rim_columns`). The reader beside the tile sees only the
  // columns of the rim, the one above or below sees only its rows, and the one on the diagonal sees
  // only its corner.
  const uint64_t rim = ((uint64_t{1} << kTileRim) - 1) << rim_begin(phase);
  const uint64_t seen_by[4] = {change.columns, change.columns & rim, change.rim_columns,
                               change.rim_columns & rim};
  for (int way = 0; way < 4; ++way) {
    const NearbyTile reader = kNearby[phase][tile][way];
    // This is arithmetic and not an `if`, as the processor could not predict that branch.
    wakes |= uint64_t{seen_by[way] != 0} << (Patch::kTiles * reader.source + reader.tile);
  }
}

// The change that the step from `phase` would have made, if it had written this tile over an empty
// one.
TileChange content_of(const Tile* tile, int planes, int phase) {
  TileChange content{};
  for (int plane = 0; plane < planes; ++plane) {
    const auto& rows = tile[plane * kPlaneStride].rows;
    for (const uint64_t row : rows) content.columns |= row;
    for (int y = 0; y < kTileRim; ++y) content.rim_columns |= rows[rim_begin(phase) + y];
  }
  return content;
}

// The tiles that a patch wakes in one of its readers, a bit for each.
uint16_t woken_by(const Patch& patch, int phase, int reader) {
  return uint16_t(patch.wakes[phase] >> (Patch::kTiles * reader));
}

// The tiles of a patch that the step from `phase` must compute, a bit for each.
unsigned awake_in(const Patch& patch, int phase) {
  unsigned awake = 0;
  for (int source = 0; source < 4; ++source)
    awake |= woken_by(*patch.sources[phase][source], phase, source);
  return awake;
}

// Whether a patch wakes a reader that is dormant, or does not exist. Its readers in one phase are
// its sources in the other.
bool wakes_outside(const Patch& patch, int phase, int reader) {
  return woken_by(patch, phase, reader) && !patch.sources[1 - phase][reader]->is_visited;
}

// Finds where the input of a tile's step has changed. `four` has the changes in the tiles that the
// input lies on, in reading order. The input is 16 blocks wide, and begins `corner` blocks into the
// first tile, both across and down.
ChangedBlocks changed_in_input(const ChangedBlocks* four, int phase) {
  const int corner = (phase == 0 ? TileInput<0>::kCorner : TileInput<1>::kCorner) / kBlockSide;
  unsigned columns = 0, rows = 0;
  for (int i = 0; i < 4; ++i) {
    const int left = (i % 2) * kTileBlocks;
    const int top = (i / 2) * kTileBlocks;
    // The shifts count the blocks from the input's corner, and the casts drop those beyond its end.
    const auto across = uint16_t((unsigned{four[i].columns} << left) >> corner);
    const auto down = uint16_t((unsigned{four[i].rows} << top) >> corner);
    // A change counts only if both its columns and its rows reach into the input.
    columns |= down ? across : 0;
    rows |= across ? down : 0;
  }
  return {uint16_t(columns), uint16_t(rows)};
}

Patch::Place place_of_source(Patch::Place place, int phase, int source) {
  return {place.row + (source / 2) * direction_of(phase),
          place.column + (source % 2) * direction_of(phase)};
}

// Calls `visit(row, west, east, shift)` for each row of the leaf whose corner is (x, y) of a patch.
// That row begins at bit `shift` of the word `west`, and may run on into `east`, in the next tile.
// If it does not, `east` is the same word as `west`. The leaf may also lie across two rows of
// tiles, but its top half is within one of them, and so is its bottom half.
void each_row_of_leaf(auto& patch, int x, int y, auto visit) {
  constexpr int kHalfLeaf = kLeafSide / 2;
  const int column = x / kTileSide;
  const int shift = x % kTileSide;
  const int east = (shift + kLeafSide > kTileSide) ? 1 : 0;
  for (int half = 0; half < kLeafSide; half += kHalfLeaf) {
    auto* const tile = patch.tiles[0] + ((y + half) / kTileSide) * Patch::kAcross + column;
    const int top = (y + half) % kTileSide;
    for (int row = 0; row < kHalfLeaf; ++row)
      visit(half + row, tile[0].rows[top + row], tile[east].rows[top + row], shift);
  }
}

// The leaf whose corner is (x, y) of a patch.
Cells leaf_of_bits(const Patch& patch, int x, int y) {
  Cells cells;
  each_row_of_leaf(patch, x, y, [&](int row, uint64_t west, uint64_t east, int shift) {
    cells.rows[row] = uint16_t((west >> shift) | (east << (kTileSide - shift)));
  });
  return cells;
}

// The leaf whose blocks begin at (x, y) of a patch of planes. Plane 0 has the live cells. The other
// planes spell each dying cell's *age* in binary, which is the generations since it was alive. In
// the leaf, a live cell has state 1, and a dying cell's state is one more than its age.
Cells leaf_of_planes(const Patch& patch, int planes, int x, int y) {
  const Tile* const tile = patch.tiles[0] + (y / kTileSide) * Patch::kAcross + (x / kTileSide);
  Cells cells{};
  for (int row = 0; row < kBlockSide; ++row) {
    // The row's four cells in one plane, a byte to each. The product lays copies of their four bits
    // at shifts of 0, 7, 14 and 21. That brings bit n to bit 8n, and the mask drops the rest.
    const auto bytes_in = [&](int plane) {
      const uint64_t bits =
          tile[plane * kPlaneStride].rows[(y % kTileSide) + row] >> (x % kTileSide);
      return uint32_t(((bits & 0b1111) * 0x204081) & 0x01010101);
    };
    // These too have a byte to each cell. In `occupied` it is 1 if the cell is alive or dying.
    uint32_t ages = 0;
    uint32_t occupied = bytes_in(0);
    for (int plane = 1; plane < planes; ++plane) {
      ages |= bytes_in(plane) << (plane - 1);
      occupied |= bytes_in(plane);
    }
    uint32_t states = ages + occupied;
    for (int column = 0; states; ++column) {
      add_state(cells, column, row, uint8_t(states));
      states >>= 8;
    }
  }
  return cells;
}

// About how many patches a square needs, if a patch covers `side` of the tree's bits each way. It
// stops counting at `most`.
size_t patches_for(const Store& store, Square square, int64_t side, size_t most) {
  if (square.id == kEmpty || most == 0) return 0;
  if ((int64_t{1} << square.level) < 2 * side) return 1;
  size_t count = 0;
  for (const Id quarter : store.children(square.id).ids())
    count += patches_for(store, {quarter, square.level - 1}, side, most - count);
  return count;
}

}  // namespace

std::optional<size_t> Field::bytes_for(const Store& store, Square centred, int planes,
                                       size_t most) {
  if (centred.level > kHighestLevel) return std::nullopt;
  const size_t each = Patch::bytes(planes);
  const int64_t side = Patch::kSide * (planes > 1 ? kBlockSide : 1);
  const size_t bytes = patches_for(store, centred, side, most / each + 1) * each;
  if (bytes > most) return std::nullopt;
  return bytes;
}

Field::Field(Store& store, Square centred, int planes, size_t most_bytes)
    : planes_(planes), most_bytes_(most_bytes) {
  const int64_t corner = -(int64_t{1} << (centred.level - scale() - 1));
  load(store, centred, corner, corner);
  tidy();
}

// Copies a square into phase 0, with its corner at (x, y).
void Field::load(Store& store, Square part, int64_t x, int64_t y) {
  if (part.id == kEmpty) return;
  store.interrupter.tick();
  if (part.level > kLeafLevel) {
    const int64_t half = int64_t{1} << (part.level - scale() - 1);
    const auto quarters = store.children(part.id).ids();
    for (int i = 0; i < 4; ++i)
      load(store, {quarters[i], part.level - 1}, x + (i % 2) * half, y + (i / 2) * half);
    return;
  }
  if (has_planes())
    load_planes(store.cells(part.id), x, y);
  else
    load_bits(store.cells(part.id), x, y);
}

void Field::load_bits(const Cells& leaf, int64_t x, int64_t y) {
  Patch& patch = patch_holding(x, y);
  const int left = int(x - patch.left());
  const int top = int(y - patch.top());
  each_row_of_leaf(patch, left, top, [&](int row, uint64_t& west, uint64_t& east, int shift) {
    west |= (uint64_t{leaf.rows[row]} << shift) & kWholeRow;
    east |= uint64_t{leaf.rows[row]} >> (kTileSide - shift);
  });
}

void Field::load_planes(const Cells& leaf, int64_t x, int64_t y) {
  each_state(leaf, [&](int column, int row, uint8_t state) {
    const TileCell cell = cell_to_change(x + column, y + row);
    const unsigned age = state - 1;
    // Bit n of this is the cell's bit in plane n. `leaf_of_planes` says what the planes hold.
    const unsigned planes_set = state == 1 ? 1 : (age << 1);
    each_bit(planes_set, [&](int plane) {
      cell.tile[plane * kPlaneStride].rows[cell.y] |= uint64_t{1} << cell.x;
    });
  });
}

// The square whose corner is (x, y), from the patches that may overlap it.
Id Field::built(Store& store, int level, int64_t x, int64_t y,
                std::span<const Patch*> patches) const {
  const int64_t side = int64_t{1} << (level - scale());
  // The patches that do overlap it are moved to the front, and only those are kept.
  const auto beyond = std::partition(patches.begin(), patches.end(), [&](const Patch* patch) {
    const int64_t east = patch->left() - x;
    const int64_t south = patch->top() - y;
    return -Patch::kSide < east && east < side && -Patch::kSide < south && south < side;
  });
  patches = {patches.begin(), beyond};
  if (patches.empty()) return kEmpty;
  store.interrupter.tick();
  if (level == kLeafLevel) {
    // A patch is a whole number of leaves wide, so a leaf lies in only one.
    const Patch& patch = *patches[0];
    const int left = int(x - patch.left());
    const int top = int(y - patch.top());
    if (has_planes()) return store.leaf(leaf_of_planes(patch, planes_, left, top));
    return store.leaf(leaf_of_bits(patch, left, top));
  }
  const auto quarter = [&](int east, int south) {
    return built(store, level - 1, x + east * side / 2, y + south * side / 2, patches);
  };
  return store.join({quarter(0, 0), quarter(1, 0), quarter(0, 1), quarter(1, 1)});
}

Square Field::square(Store& store) const {
  constexpr int kLevel = kHighestLevel + 2;  // The pattern may have outgrown its first square.
  const int64_t corner = -(int64_t{1} << (kLevel - scale() - 1));
  std::vector<const Patch*> patches;
  for (const auto& entry : by_place_) patches.push_back(entry.second);
  return {built(store, kLevel, corner, corner, patches), kLevel};
}

// Finds or makes the patch at a place, and has the steps visit it.
Patch& Field::patch_at(Patch::Place place) {
  if (latest_ && latest_->place == place) return *latest_;
  if (const auto found = by_place_.find(place); found != by_place_.end()) {
    latest_ = found->second;
    return visit(*latest_);
  }
  if (free_.empty()) add_slab();
  // The room needs no clearing. Fresh pages are all zeros, and so are the tiles and wakes of a
  // patch that has been dropped.
  Patch& patch = *static_cast<Patch*>(free_.back());
  free_.pop_back();
  patch.place = place;
  by_place_.emplace(place, &patch);
  link(patch, &patch);
  return visit(patch);
}

void Field::add_slab() {
  if (bytes() + kSlabBytes > most_bytes_) throw std::bad_alloc();
  slabs_.push_back(std::make_unique<Mapping>(kSlabBytes));
  const size_t patch_bytes = Patch::bytes(planes_);
  for (size_t i = kSlabBytes / patch_bytes; i-- > 0;)
    free_.push_back(slabs_.back()->as<char>() + i * patch_bytes);
}

// Has the steps visit a patch, and counts it as having woken in this round.
Patch& Field::visit(Patch& patch) {
  if (!patch.is_visited) visited_.push_back(&patch);
  patch.is_visited = true;
  patch.has_woken = true;
  return patch;
}

// Points a patch at its sources, and points its readers at `seen_as`: the patch itself when it is
// made, and `outside` when it is dropped.
void Field::link(Patch& patch, const Patch* seen_as) {
  for (int phase = 0; phase < 2; ++phase)
    for (int source = 0; source < 4; ++source) {
      const auto found = by_place_.find(place_of_source(patch.place, phase, source));
      const bool exists = found != by_place_.end();
      patch.sources[phase][source] = exists ? found->second : &outside;
      if (exists) found->second->sources[1 - phase][source] = seen_as;
    }
}

void Field::wake_all(int phase) {
  for (const auto& [place, patch] : by_place_) {
    visit(*patch);
    patch->wakes[phase] |= UINT16_MAX;  // All of its own tiles.
    patch->changed[phase].fill(kAllBlocks);
    // Live cells in a rim also wake tiles in other patches, which may not exist yet.
    for (int tile = 0; tile < Patch::kTiles; ++tile)
      wake(patch->wakes[phase], 1 - phase, tile,
           content_of(patch->tiles[phase] + tile, planes_, 1 - phase));
  }
  grow(phase);
}

void Field::step(const Step& step, size_t first_patch, size_t end, Tally& tally) {
  const int phase = step.phase;
  const int later = 1 - phase;
  const TileStep step_tile =
      has_planes() ? step.path->tile_of_planes[phase] : step.rule->steps_on(*step.path).tile[phase];
  const bool has_blocks = step.rule->has_states() && !has_planes();
  for (size_t number = first_patch; number < end; ++number) {
    Patch& patch = *visited_[number];
    uint64_t wakes = 0;
    unsigned awake = awake_in(patch, phase);
    // Other cores read this patch, so the flag is written only if it changes.
    if (awake && !patch.has_woken) patch.has_woken = true;
    if (has_blocks) patch.changed[later] = {};
    for (; awake; awake &= awake - 1) {  // Each turn takes the lowest set bit, and then clears it.
      const int tile = std::countr_zero(awake);
      const Tile* four[4];
      ChangedBlocks changed[4];
      for (int way = 0; way < 4; ++way) {
        const NearbyTile read = kNearby[phase][tile][way];
        const Patch& source = *patch.sources[phase][read.source];
        // `four` is in reading order, and the ways of phase 1 run against that.
        const int quarter = phase == 0 ? way : 3 - way;
        four[quarter] = &source.tiles[phase][read.tile];
        if (has_blocks) changed[quarter] = source.changed[phase][read.tile];
      }
      // `step_tile` takes this as where the input has changed, and sets it to where the tile has.
      ChangedBlocks& blocks = patch.changed[later][tile];
      if (has_blocks) blocks = changed_in_input(changed, phase);
      Tile& written = patch.tiles[later][tile];
      const TileChange change =
          step_tile(step.rule->circuit(), four, step.generations, written, blocks);
      wake(wakes, phase, tile, change);
      ++tally.tiles;
      if (step.seen && step.seen->add(written)) ++tally.new_tiles;
    }
    // Other cores read these, so they are written only if they differ.
    if (wakes != patch.wakes[later]) patch.wakes[later] = wakes;
    for (int reader = 1; reader < 4 && wakes; ++reader)  // Reader 0 is the patch itself.
      tally.reaches_outside |= wakes_outside(patch, later, reader);
  }
}

void Field::grow(int phase) {
  const size_t count = visited_.size();  // The patches that are added here have woken nothing.
  for (size_t number = 0; number < count; ++number)
    for (int reader = 1; reader < 4; ++reader)
      if (wakes_outside(*visited_[number], phase, reader))
        patch_at(place_of_source(visited_[number]->place, 1 - phase, reader));
}

// Treats a tile of phase 0 as if the step from phase 1 had changed all of it.
void Field::wake_readers(Patch& patch, int tile) {
  visit(patch);
  wake(patch.wakes[0], 1, tile, {kWholeRow, kWholeRow});
  patch.changed[0][tile] = kAllBlocks;
}

void Field::edit(Rectangle part, const std::function<bool(Tile&, int64_t, int64_t)>& edit) {
  const auto meets = [&](int64_t x, int64_t y, int64_t side) {
    return x < part.right && part.left < x + side && y < part.bottom && part.top < y + side;
  };
  for (const auto& [place, patch] : by_place_) {
    const int64_t left = patch->left();
    const int64_t top = patch->top();
    if (!meets(left, top, Patch::kSide)) continue;
    for (int tile = 0; tile < Patch::kTiles; ++tile) {
      const int64_t x = left + (tile % Patch::kAcross) * kTileSide;
      const int64_t y = top + (tile / Patch::kAcross) * kTileSide;
      if (!meets(x, y, kTileSide)) continue;
      const bool has_changed = edit(patch->tiles[0][tile], x, y);
      if (has_changed) wake_readers(*patch, tile);
    }
  }
}

Patch& Field::patch_holding(int64_t x, int64_t y) {
  return patch_at({floor_divided(y, Patch::kSide), floor_divided(x, Patch::kSide)});
}

Field::TileCell Field::cell_to_change(int64_t x, int64_t y) {
  Patch& patch = patch_holding(x, y);
  const auto column = unsigned(x - patch.left());
  const auto row = unsigned(y - patch.top());
  const int tile = int((row / kTileSide) * Patch::kAcross + (column / kTileSide));
  wake_readers(patch, tile);
  return {&patch.tiles[0][tile], int(column % kTileSide), int(row % kTileSide)};
}

void Field::tidy() {
  latest_ = nullptr;
  free_.reserve(free_.size() + visited_.size());  // So nothing below can throw.
  const size_t bytes_of_tiles = size_t(planes_) * sizeof outside.tiles;  // In one patch.
  std::erase_if(visited_, [&](Patch* patch) {
    const bool had_woken = std::exchange(patch->has_woken, false);
    if (had_woken || awake_in(*patch, 0)) return false;
    patch->is_visited = false;
    const bool is_empty = std::memcmp(patch->tiles, outside.tiles, bytes_of_tiles) == 0;
    if (is_empty) {
      link(*patch, &outside);
      by_place_.erase(patch->place);
      free_.push_back(patch);
    }
    return true;
  });
  // In this order, neighbouring patches go to the same thread.
  std::sort(visited_.begin(), visited_.end(),
            [](Patch* a, Patch* b) { return a->place < b->place; });
}

}  // namespace hashlife
