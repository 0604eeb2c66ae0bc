#include "tiles/field.hpp"

namespace hashlife {
namespace {

constexpr uint64_t kWholeRow = (uint64_t{1} << kTileSide) - 1;
constexpr int kRim = 2 * kTileGenerations;

// Stands for every patch that does not exist.
constexpr Patch outside{};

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
void wake(uint16_t* wakes, int phase, int tile, TileChange change) {
  const uint64_t rim = ((uint64_t{1} << kRim) - 1) << (phase ? 0 : kTileSide - kRim);
  const uint64_t seen[4] = {change.columns, change.columns & rim, change.rim_columns,
                            change.rim_columns & rim};
  for (int way = 0; way < 4; ++way) {
    const Reach reach = kReaches[phase][tile][way];
    wakes[reach.source] |= static_cast<uint16_t>((seen[way] != 0) << reach.tile);
  }
}

// A tile that the step from `phase` writes, as a change from empty.
TileChange content_of(const Tile& tile, int phase) {
  TileChange content{};
  for (const uint64_t row : tile.rows) content.columns |= row;
  for (int y = 0; y < kRim; ++y) content.rim_columns |= tile.rows[phase ? y : kTileSide - 1 - y];
  return content;
}

unsigned awake_in(const Patch& patch, int phase) {
  unsigned awake = 0;
  for (int source = 0; source < 4; ++source)
    awake |= patch.sources[phase][source]->wakes[phase][source];
  return awake;
}

bool wakes_outside(const Patch& patch, int phase, int reader) {
  return patch.wakes[phase][reader] && patch.sources[1 - phase][reader] == &outside;
}

Patch::Place beside(Patch::Place place, int phase, int source) {
  return {place.first + source / 2 * direction_of(phase),
          place.second + source % 2 * direction_of(phase)};
}

int64_t floor_divide(int64_t a, int64_t b) { return a / b - (a % b < 0); }

// The leaf whose corner is (x, y) of a patch may lie across two tiles, either way.
template <class SomePatch, class Visit>
void each_row_of_leaf(SomePatch& patch, int x, int y, Visit visit) {
  const int column = x / kTileSide, shift = x % kTileSide;
  const int next = shift + kLeafSide > kTileSide;
  for (int half = 0; half < kLeafSide; half += kRim) {
    auto* const tile = patch.tiles[0] + (y + half) / kTileSide * Patch::kAcross + column;
    const int top = (y + half) % kTileSide;
    for (int row = 0; row < kRim; ++row)
      visit(half + row, tile[0].rows[top + row], tile[next].rows[top + row], shift);
  }
}

// The square whose corner is (x, y), from the patches that may overlap it.
Id built(Store& store, int level, int64_t x, int64_t y, std::span<const Patch*> patches) {
  const int64_t side = int64_t{1} << level;
  const auto beyond = std::partition(patches.begin(), patches.end(), [&](const Patch* patch) {
    const int64_t top = patch->place.first * Patch::kSide,
                  left = patch->place.second * Patch::kSide;
    return left - x < side && x - left < Patch::kSide && top - y < side && y - top < Patch::kSide;
  });
  patches = {patches.begin(), beyond};
  if (patches.empty()) return kEmpty;
  store.interrupter.tick();
  if (level == kLeafLevel) {
    const Patch& patch = *patches[0];
    Cells cells;
    each_row_of_leaf(patch, static_cast<int>(x - patch.place.second * Patch::kSide),
                     static_cast<int>(y - patch.place.first * Patch::kSide),
                     [&](int row, uint64_t west, uint64_t east, int shift) {
                       cells.rows[row] = uint16_t(west >> shift | east << (kTileSide - shift));
                     });
    return store.leaf(cells);
  }
  const auto quarter = [&](int east, int south) {
    return built(store, level - 1, x + east * side / 2, y + south * side / 2, patches);
  };
  return store.join({quarter(0, 0), quarter(1, 0), quarter(0, 1), quarter(1, 1)});
}

// It stops counting at `most`.
size_t patches_for(const Store& store, Square square, size_t most) {
  if (square.id == kEmpty || most == 0) return 0;
  if (int64_t{1} << square.level < 2 * Patch::kSide) return 1;
  size_t count = 0;
  for (const Id quarter : store.children(square.id).ids())
    count += patches_for(store, {quarter, square.level - 1}, most - count);
  return count;
}

}  // namespace

std::optional<size_t> Field::bytes_for(const Store& store, Square centred, size_t most) {
  if (centred.level > kHighestLevel) return std::nullopt;
  const size_t bytes = patches_for(store, centred, most / sizeof(Patch) + 1) * sizeof(Patch);
  return bytes <= most ? std::optional(bytes) : std::nullopt;
}

Field::Field(Store& store, Square centred, size_t most_bytes) : most_bytes_(most_bytes) {
  const int64_t corner = -(int64_t{1} << (centred.level - 1));
  load(store, centred, corner, corner);
  tidy();
}

void Field::load(Store& store, Square part, int64_t x, int64_t y) {
  if (part.id == kEmpty) return;
  store.interrupter.tick();
  if (part.level > kLeafLevel) {
    const int64_t half = int64_t{1} << (part.level - 1);
    const auto quarters = store.children(part.id).ids();
    for (int i = 0; i < 4; ++i)
      load(store, {quarters[i], part.level - 1}, x + i % 2 * half, y + i / 2 * half);
    return;
  }
  const Patch::Place place{floor_divide(y, Patch::kSide), floor_divide(x, Patch::kSide)};
  const Cells cells = store.cells(part.id);
  each_row_of_leaf(patch_at(place), static_cast<int>(x - place.second * Patch::kSide),
                   static_cast<int>(y - place.first * Patch::kSide),
                   [&](int row, uint64_t& west, uint64_t& east, int shift) {
                     west |= uint64_t{cells.rows[row]} << shift & kWholeRow;
                     east |= uint64_t{cells.rows[row]} >> (kTileSide - shift);
                   });
}

Square Field::square(Store& store) const {
  constexpr int kLevel = kHighestLevel + 2;
  constexpr int64_t kCorner = -(int64_t{1} << (kLevel - 1));
  // Running out of memory in `tidy` may leave `patches_` short, but never the map.
  std::vector<const Patch*> patches;
  for (const auto& entry : by_place_) patches.push_back(entry.second);
  return {built(store, kLevel, kCorner, kCorner, patches), kLevel};
}

Patch& Field::patch_at(Patch::Place place) {
  if (latest_ && latest_->place == place) return *latest_;
  if (const auto found = by_place_.find(place); found != by_place_.end())
    return *(latest_ = found->second);
  if (free_.empty()) {
    if (bytes() + kSlabBytes > most_bytes_) throw std::bad_alloc();
    slabs_.push_back(std::make_unique<Mapping>(kSlabBytes));
    for (size_t i = kSlabBytes / sizeof(Patch); i-- > 0;)
      free_.push_back(slabs_.back()->as<Patch>() + i);
  }
  // Fresh pages are clear, and a patch is dropped only when its tiles and wakes are.
  Patch& patch = *static_cast<Patch*>(free_.back());
  free_.pop_back();
  patch.place = place, patch.quiet_rounds = 0;
  patches_.push_back(&patch);
  by_place_.emplace(place, &patch);
  link(patch, &patch);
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
  for (Patch* patch : patches_) {
    patch->wakes[phase][0] = UINT16_MAX;
    for (int tile = 0; tile < Patch::kTiles; ++tile)
      wake(patch->wakes[phase], 1 - phase, tile, content_of(patch->tiles[phase][tile], 1 - phase));
  }
  grow(phase);
}

void Field::step(const Step& step, size_t first_patch, size_t end, Tally& tally) {
  const int phase = step.phase, later = 1 - phase;
  const auto step_tile = step.rule->steps_on(*step.path).tile[phase];
  for (size_t number = first_patch; number < end; ++number) {
    Patch& patch = *patches_[number];
    uint16_t wakes[4] = {};
    unsigned awake = awake_in(patch, phase);
    if (awake && patch.quiet_rounds) patch.quiet_rounds = 0;
    for (; awake; awake &= awake - 1) {
      const int tile = std::countr_zero(awake);
      const Tile* four[4];
      for (int way = 0; way < 4; ++way) {
        const Reach reach = kReaches[phase][tile][way];
        four[phase ? 3 - way : way] = &patch.sources[phase][reach.source]->tiles[phase][reach.tile];
      }
      Tile& written = patch.tiles[later][tile];
      wake(wakes, phase, tile, step_tile(step.rule->circuit(), four, step.generations, written));
      ++tally.tiles;
      if (step.familiar) tally.novel_tiles += !step.familiar->knows(written);
    }
    // Other cores read these, so they are written only if they differ.
    if (std::memcmp(wakes, patch.wakes[later], sizeof wakes))
      std::memcpy(patch.wakes[later], wakes, sizeof wakes);
    for (int reader = 1; reader < 4; ++reader)
      tally.reaches_outside |= wakes_outside(patch, later, reader);
  }
}

void Field::grow(int phase) {
  for (size_t number = 0, count = patches_.size(); number < count; ++number)
    for (int reader = 1; reader < 4; ++reader)
      if (wakes_outside(*patches_[number], phase, reader))
        patch_at(beside(patches_[number]->place, 1 - phase, reader));
}

void Field::wake_readers(Patch& patch, int tile) {
  wake(patch.wakes[0], 1, tile, {kWholeRow, kWholeRow});
}

void Field::edit(Rectangle part, const std::function<bool(Tile&, int64_t, int64_t)>& edit) {
  const auto meets = [&](int64_t x, int64_t y, int64_t side) {
    return x < part.right && part.left < x + side && y < part.bottom && part.top < y + side;
  };
  for (Patch* patch : patches_) {
    const int64_t left = patch->place.second * Patch::kSide,
                  top = patch->place.first * Patch::kSide;
    for (int tile = 0; tile < Patch::kTiles && meets(left, top, Patch::kSide); ++tile) {
      const int64_t x = left + tile % Patch::kAcross * kTileSide,
                    y = top + tile / Patch::kAcross * kTileSide;
      if (meets(x, y, kTileSide) && edit(patch->tiles[0][tile], x, y)) wake_readers(*patch, tile);
    }
  }
}

Tile& Field::tile_to_change(int64_t& x, int64_t& y) {
  Patch& patch = patch_at({floor_divide(y, Patch::kSide), floor_divide(x, Patch::kSide)});
  x -= patch.place.second * Patch::kSide, y -= patch.place.first * Patch::kSide;
  const int tile = int(y / kTileSide * Patch::kAcross + x / kTileSide);
  x %= kTileSide, y %= kTileSide;
  wake_readers(patch, tile);
  return patch.tiles[0][tile];
}

void Field::tidy() {
  patches_.clear(), latest_ = nullptr;
  std::erase_if(by_place_, [&](const auto& entry) {
    Patch& patch = *entry.second;
    // A patch is looked into once, when it has slept from one round to the next.
    patch.quiet_rounds += patch.quiet_rounds < 3;
    const bool is_spent = patch.quiet_rounds == 2 && !awake_in(patch, 0) &&
                          !std::memcmp(patch.tiles, outside.tiles, sizeof patch.tiles);
    if (is_spent) {
      link(patch, &outside);
      free_.push_back(&patch);
    } else {
      patches_.push_back(&patch);
    }
    return is_spent;
  });
}

}  // namespace hashlife
