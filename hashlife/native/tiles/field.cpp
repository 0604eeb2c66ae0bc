#include "tiles/field.hpp"

namespace hashlife {
namespace {

constexpr uint64_t kWholeRow = (uint64_t{1} << kTileSide) - 1;
constexpr int kRim = 2 * kTileGenerations;
constexpr ChangedBlocks kAllBlocks{0x3FFF, 0x3FFF};

// Stands for every patch that does not exist.
struct {
  Patch patch;
  Tile planes[kMostPlanes - 1][kPlaneStride];
} nowhere;
const Patch& outside = nowhere.patch;

int direction_of(int phase) { return phase ? -1 : 1; }

// A tile's own place, and the three next to it in a phase's direction. They are where its step
// reads, and also where its change is read by the step after.
struct Reach {
  uint8_t source, tile;
};
constexpr auto kReaches = [] {
  std::array<std::array<std::array<Reach, 4>, Patch::kTiles>, 2> reaches{};
  for (unsigned phase = 0; phase < 2; ++phase)
    for (unsigned tile = 0; tile < Patch::kTiles; ++tile)
      for (unsigned way = 0; way < 4; ++way) {
        constexpr unsigned kAcross = Patch::kAcross;
        const unsigned x = tile % kAcross + (phase ? -(way % 2) : way % 2);
        const unsigned y = tile / kAcross + (phase ? -(way / 2) : way / 2);
        reaches[phase][tile][way] = {uint8_t((x >= kAcross) + 2 * (y >= kAcross)),
                                     uint8_t(x % kAcross + y % kAcross * kAcross)};
      }
  return reaches;
}();

// Adds what a change wakes, in a tile that the step from `phase` writes.
void wake(uint64_t& wakes, int phase, int tile, TileChange change) {
  const uint64_t rim = ((uint64_t{1} << kRim) - 1) << (phase ? 0 : kTileSide - kRim);
  const uint64_t seen[4] = {change.columns, change.columns & rim, change.rim_columns,
                            change.rim_columns & rim};
  for (int way = 0; way < 4; ++way) {
    const Reach reach = kReaches[phase][tile][way];
    wakes |= uint64_t{seen[way] != 0} << (Patch::kTiles * reach.source + reach.tile);
  }
}

// A tile that the step from `phase` writes, as a change from empty.
TileChange content_of(const Tile* tile, int planes, int phase) {
  TileChange content{};
  for (int at = 0; at < planes * kPlaneStride; at += kPlaneStride) {
    for (const uint64_t row : tile[at].rows) content.columns |= row;
    for (int y = 0; y < kRim; ++y)
      content.rim_columns |= tile[at].rows[phase ? y : kTileSide - 1 - y];
  }
  return content;
}

uint16_t woken_by(const Patch& patch, int phase, int reader) {
  return uint16_t(patch.wakes[phase] >> Patch::kTiles * reader);
}

unsigned awake_in(const Patch& patch, int phase) {
  unsigned awake = 0;
  for (int source = 0; source < 4; ++source)
    awake |= woken_by(*patch.sources[phase][source], phase, source);
  return awake;
}

bool wakes_outside(const Patch& patch, int phase, int reader) {
  return woken_by(patch, phase, reader) && !patch.sources[1 - phase][reader]->is_visited;
}

// Where the window of a tile's step has changed. Its four tiles are in reading order.
ChangedBlocks changed_in_window(const ChangedBlocks* four, int phase) {
  constexpr int kCells = kTileSide / kBlockSide;
  const int corner = phase ? kCells - kRim / kBlockSide : 0;
  unsigned columns = 0, rows = 0;
  for (int i = 0; i < 4; ++i) {
    const auto across = uint16_t(unsigned{four[i].columns} << i % 2 * kCells >> corner);
    const auto down = uint16_t(unsigned{four[i].rows} << i / 2 * kCells >> corner);
    columns |= down ? across : 0, rows |= across ? down : 0;
  }
  return {uint16_t(columns), uint16_t(rows)};
}

Patch::Place beside(Patch::Place place, int phase, int source) {
  return {place.first + source / 2 * direction_of(phase),
          place.second + source % 2 * direction_of(phase)};
}

// The leaf whose corner is (x, y) of a patch may lie across two tiles, either way.
void each_row_of_leaf(auto& patch, int x, int y, auto visit) {
  const int column = x / kTileSide, shift = x % kTileSide;
  const int next = shift + kLeafSide > kTileSide;
  for (int half = 0; half < kLeafSide; half += kRim) {
    auto* const tile = patch.tiles[0] + (y + half) / kTileSide * Patch::kAcross + column;
    const int top = (y + half) % kTileSide;
    for (int row = 0; row < kRim; ++row)
      visit(half + row, tile[0].rows[top + row], tile[next].rows[top + row], shift);
  }
}

// The leaf whose blocks begin at (x, y) of a patch of planes.
Cells blocks_at(const Patch& patch, int planes, int x, int y) {
  const Tile* const tile = patch.tiles[0] + y / kTileSide * Patch::kAcross + x / kTileSide;
  Cells cells{};
  for (int row = 0; row < kBlockSide; ++row) {
    const auto spread = [&](int plane) {  // To a byte for each cell.
      const uint64_t bits = tile[plane * kPlaneStride].rows[y % kTileSide + row] >> x % kTileSide;
      return uint32_t((bits & 15) * 0x204081 & 0x01010101);
    };
    uint32_t ages = 0, used = spread(0);
    for (int plane = 1; plane < planes; ++plane)
      ages |= spread(plane) << (plane - 1), used |= spread(plane);
    for (uint32_t states = ages + used, column = 0; states; states >>= 8, ++column)
      add_state(cells, int(column), row, uint8_t(states));
  }
  return cells;
}

// It stops counting at `most`.
size_t patches_for(const Store& store, Square square, int64_t side, size_t most) {
  if (square.id == kEmpty || most == 0) return 0;
  if (int64_t{1} << square.level < 2 * side) return 1;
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
  return bytes <= most ? std::optional(bytes) : std::nullopt;
}

Field::Field(Store& store, Square centred, int planes, size_t most_bytes)
    : planes_(planes), most_bytes_(most_bytes) {
  const int64_t corner = -(int64_t{1} << (centred.level - scale() - 1));
  load(store, centred, corner, corner);
  tidy();
}

void Field::load(Store& store, Square part, int64_t x, int64_t y) {
  if (part.id == kEmpty) return;
  store.interrupter.tick();
  if (part.level > kLeafLevel) {
    const int64_t half = int64_t{1} << (part.level - scale() - 1);
    const auto quarters = store.children(part.id).ids();
    for (int i = 0; i < 4; ++i)
      load(store, {quarters[i], part.level - 1}, x + i % 2 * half, y + i / 2 * half);
    return;
  }
  const Cells cells = store.cells(part.id);
  if (scale())
    return each_state(cells, [&](int column, int row, uint8_t state) {
      int64_t at_x = x + column, at_y = y + row;
      Tile* const tile = &tile_to_change(at_x, at_y);
      for (int bits = state == 1 ? 1 : 2 * (state - 1), at = 0; bits;
           bits >>= 1, at += kPlaneStride)
        tile[at].rows[at_y] |= uint64_t(bits & 1) << at_x;
    });
  Patch& patch = patch_holding(x, y);
  each_row_of_leaf(patch, int(x), int(y), [&](int row, uint64_t& west, uint64_t& east, int shift) {
    west |= uint64_t{cells.rows[row]} << shift & kWholeRow;
    east |= uint64_t{cells.rows[row]} >> (kTileSide - shift);
  });
}

// The square whose corner is (x, y), from the patches that may overlap it.
Id Field::built(Store& store, int level, int64_t x, int64_t y,
                std::span<const Patch*> patches) const {
  const int64_t side = int64_t{1} << (level - scale());
  const auto beyond = std::partition(patches.begin(), patches.end(), [&](const Patch* patch) {
    const auto [left, top] = patch->corner();
    return left - x < side && x - left < Patch::kSide && top - y < side && y - top < Patch::kSide;
  });
  patches = {patches.begin(), beyond};
  if (patches.empty()) return kEmpty;
  store.interrupter.tick();
  if (level == kLeafLevel) {
    const Patch& patch = *patches[0];
    const int left = int(x - patch.corner().first), top = int(y - patch.corner().second);
    if (scale()) return store.leaf(blocks_at(patch, planes_, left, top));
    Cells cells;
    each_row_of_leaf(patch, left, top, [&](int row, uint64_t west, uint64_t east, int shift) {
      cells.rows[row] = uint16_t(west >> shift | east << (kTileSide - shift));
    });
    return store.leaf(cells);
  }
  const auto quarter = [&](int east, int south) {
    return built(store, level - 1, x + east * side / 2, y + south * side / 2, patches);
  };
  return store.join({quarter(0, 0), quarter(1, 0), quarter(0, 1), quarter(1, 1)});
}

Square Field::square(Store& store) const {
  constexpr int kLevel = kHighestLevel + 2;
  const int64_t corner = -(int64_t{1} << (kLevel - scale() - 1));
  std::vector<const Patch*> patches;
  for (const auto& entry : by_place_) patches.push_back(entry.second);
  return {built(store, kLevel, corner, corner, patches), kLevel};
}

Patch& Field::patch_at(Patch::Place place) {
  if (latest_ && latest_->place == place) return *latest_;
  if (const auto found = by_place_.find(place); found != by_place_.end())
    return visit(*(latest_ = found->second));
  if (free_.empty()) {
    if (bytes() + kSlabBytes > most_bytes_) throw std::bad_alloc();
    slabs_.push_back(std::make_unique<Mapping>(kSlabBytes));
    for (size_t each = Patch::bytes(planes_), i = kSlabBytes / each; i-- > 0;)
      free_.push_back(slabs_.back()->as<char>() + i * each);
  }
  // Fresh pages are clear, and a patch is dropped only when its tiles and wakes are.
  Patch& patch = *static_cast<Patch*>(free_.back());
  free_.pop_back();
  by_place_.emplace(patch.place = place, &patch);
  link(patch, &patch);
  return visit(patch);
}

Patch& Field::visit(Patch& patch) {
  if (!patch.is_visited) visited_.push_back(&patch);
  patch.is_visited = patch.has_woken = true;
  return patch;
}

void Field::link(Patch& patch, const Patch* seen_as) {
  for (int phase = 0; phase < 2; ++phase)
    for (int source = 0; source < 4; ++source) {
      const auto found = by_place_.find(beside(patch.place, phase, source));
      const bool exists = found != by_place_.end();
      patch.sources[phase][source] = exists ? found->second : &outside;
      if (exists) found->second->sources[1 - phase][source] = seen_as;
    }
}

void Field::stir(int phase) {
  for (const auto& [place, patch] : by_place_) {
    visit(*patch).wakes[phase] |= UINT16_MAX;
    patch->changed[phase].fill(kAllBlocks);
    for (int tile = 0; tile < Patch::kTiles; ++tile)
      wake(patch->wakes[phase], 1 - phase, tile,
           content_of(patch->tiles[phase] + tile, planes_, 1 - phase));
  }
  grow(phase);
}

void Field::step(const Step& step, size_t first_patch, size_t end, Tally& tally) {
  const int phase = step.phase, later = 1 - phase;
  const auto step_tile =
      (scale() ? step.path->tile_of_planes : step.rule->steps_on(*step.path).tile)[phase];
  const bool has_blocks = step.rule->has_states() && !scale();
  for (size_t number = first_patch; number < end; ++number) {
    Patch& patch = *visited_[number];
    uint64_t wakes = 0;
    unsigned awake = awake_in(patch, phase);
    if (awake && !patch.has_woken) patch.has_woken = true;
    if (has_blocks) patch.changed[later] = {};
    for (; awake; awake &= awake - 1) {
      const int tile = std::countr_zero(awake);
      const Tile* four[4];
      ChangedBlocks changed[4];
      for (int way = 0; way < 4; ++way) {
        const Reach reach = kReaches[phase][tile][way];
        const Patch& source = *patch.sources[phase][reach.source];
        four[phase ? 3 - way : way] = &source.tiles[phase][reach.tile];
        if (has_blocks) changed[phase ? 3 - way : way] = source.changed[phase][reach.tile];
      }
      ChangedBlocks& blocks = patch.changed[later][tile];
      if (has_blocks) blocks = changed_in_window(changed, phase);
      Tile& written = patch.tiles[later][tile];
      wake(wakes, phase, tile,
           step_tile(step.rule->circuit(), four, step.generations, written, blocks));
      ++tally.tiles;
      if (step.familiar) tally.novel_tiles += !step.familiar->knows(written);
    }
    // Other cores read these, so they are written only if they differ.
    if (wakes != patch.wakes[later]) patch.wakes[later] = wakes;
    for (int reader = 1; reader < 4 && wakes; ++reader)
      tally.reaches_outside |= wakes_outside(patch, later, reader);
  }
}

void Field::grow(int phase) {
  for (size_t number = 0, count = visited_.size(); number < count; ++number)
    for (int reader = 1; reader < 4; ++reader)
      if (wakes_outside(*visited_[number], phase, reader))
        patch_at(beside(visited_[number]->place, 1 - phase, reader));
}

void Field::wake_readers(Patch& patch, int tile) {
  wake(visit(patch).wakes[0], 1, tile, {kWholeRow, kWholeRow});
  patch.changed[0][tile] = kAllBlocks;
}

void Field::edit(Rectangle part, const std::function<bool(Tile&, int64_t, int64_t)>& edit) {
  const auto meets = [&](int64_t x, int64_t y, int64_t side) {
    return x < part.right && part.left < x + side && y < part.bottom && part.top < y + side;
  };
  for (const auto& [place, patch] : by_place_) {
    const auto [left, top] = patch->corner();
    for (int tile = 0; tile < Patch::kTiles && meets(left, top, Patch::kSide); ++tile) {
      const int64_t x = left + tile % Patch::kAcross * kTileSide;
      const int64_t y = top + tile / Patch::kAcross * kTileSide;
      if (meets(x, y, kTileSide) && edit(patch->tiles[0][tile], x, y)) wake_readers(*patch, tile);
    }
  }
}

Patch& Field::patch_holding(int64_t& x, int64_t& y) {
  Patch& patch = patch_at({floor_divided(y, Patch::kSide), floor_divided(x, Patch::kSide)});
  x -= patch.corner().first, y -= patch.corner().second;
  return patch;
}

Tile& Field::tile_to_change(int64_t& x, int64_t& y) {
  Patch& patch = patch_holding(x, y);
  const int tile = int(y / kTileSide * Patch::kAcross + x / kTileSide);
  x %= kTileSide, y %= kTileSide;
  wake_readers(patch, tile);
  return patch.tiles[0][tile];
}

void Field::tidy() {
  latest_ = nullptr;
  free_.reserve(free_.size() + visited_.size());
  std::erase_if(visited_, [&](Patch* patch) {
    if (std::exchange(patch->has_woken, false) || awake_in(*patch, 0)) return false;
    patch->is_visited = false;
    if (!std::memcmp(patch->tiles, outside.tiles, size_t(planes_) * sizeof patch->tiles)) {
      link(*patch, &outside);
      by_place_.erase(patch->place);
      free_.push_back(patch);
    }
    return true;
  });
  // Neighbours then go to the same thread.
  std::sort(visited_.begin(), visited_.end(),
            [](Patch* a, Patch* b) { return a->place < b->place; });
}

}  // namespace hashlife
