#include "ash/plane.hpp"

namespace hashlife {
namespace {

constexpr int kSide = SmallTile::kSide, kRim = SmallTile::kRim, kRing = SmallTile::kRing;
constexpr size_t kLeastSlots = 512;

// For phase 0. Those of phase 1 lie the opposite way.
constexpr Point kToNeighbour[SmallTile::kNeighbours] = {{1, 0}, {0, 1}, {1, 1}};

bool is_empty(const uint32_t* rows) {
  uint32_t any = 0;
  for (int i = 0; i < kRing; ++i) any |= rows[i];
  return !any;
}

size_t population_of(const uint32_t* rows) {
  size_t count = 0;
  if (!is_empty(rows))
    for (int i = 0; i < kRing; i += 2) count += count_bits(rows[i] | uint64_t{rows[i + 1]} << 32);
  return count;
}

}  // namespace

Plane::Plane(const Rule& rule, const VectorPath& path, Meter& meter)
    : circuit_(rule.circuit()),
      vector_steps_(rule.steps_on(path)),
      meter_(meter),
      loan_(meter.store) {
  const int vectors = kRing / path.lanes;
  for (int row = 0; row < kRing; ++row)
    places_[row] = uint8_t(row % vectors * path.lanes + row / vectors);
  nothing_.is_awake[0] = nothing_.is_awake[1] = true;
}

Plane::Tile*& Plane::slot_for(int64_t column, int64_t row) {
  const size_t last = index_.size() - 1;
  size_t at = hash_of(key_of(column, row)) & last;
  while (index_[at] && (index_[at]->column != column || index_[at]->row != row))
    at = (at + 1) & last;
  return index_[at];
}

Plane::Tile& Plane::tile_at(int64_t column, int64_t row) {
  if (Tile* const known = slot_for(column, row)) return *known;
  const size_t number = tiles_.size();
  if (number == slabs_.size() * kSlabTiles) {
    loan_.raise_to((number + kSlabTiles) * (sizeof(Tile) + 16 * sizeof(Tile*)));
    slabs_.emplace_back(new Tile[kSlabTiles]);
    for (auto& list : awake_) list.resize(number + kSlabTiles + 1);
  }
  if (4 * number >= index_.size()) {
    index_.assign(2 * index_.size(), nullptr);
    for (Tile* tile : tiles_) slot_for(tile->column, tile->row) = tile;
  }
  Tile& tile = slabs_[number / kSlabTiles][number % kSlabTiles];
  tile = Tile{};
  tile.column = int32_t(column), tile.row = int32_t(row);
  tiles_.push_back(slot_for(column, row) = &tile);
  for (int phase = 0; phase < 2; ++phase)
    for (int i = 0; i < SmallTile::kNeighbours; ++i) {
      const int sign = phase ? -1 : 1;
      Tile* const other =
          slot_for(column + sign * kToNeighbour[i].x, row + sign * kToNeighbour[i].y);
      tile.neighbours[phase][i] = other ? other : &nothing_;
      tile.absent[phase] |= !other << i;
      if (other) other->neighbours[1 - phase][i] = &tile, other->absent[1 - phase] &= ~(1 << i);
    }
  return tile;
}

void Plane::load(PointSpan cells) {
  tiles_.clear();
  index_.assign(kLeastSlots, nullptr);
  last_generations_ = 0;
  Tile* tile = nullptr;
  Point corner{};
  for (const Point cell : cells) {
    if (!tile || uint64_t(cell.x - corner.x) >= kSide || uint64_t(cell.y - corner.y) >= kSide) {
      tile = &tile_at(floor_divided(cell.x, kSide), floor_divided(cell.y, kSide));
      corner = {int64_t{tile->column} * kSide, int64_t{tile->row} * kSide};
      meter_.spend(1);
    }
    const auto [x, y] = cell - corner;
    tile->rows[0][places_[y]] |= 1u << x;
    // A tile must exist once there has been a cell in its window.
    const int seen_by = (x < kRim) << SmallTile::kBeside | (y < kRim) << SmallTile::kOver |
                        (x < kRim && y < kRim) << SmallTile::kDiagonal;
    while (const unsigned wanted = seen_by & tile->absent[1]) {
      const Point way = kToNeighbour[std::countr_zero(wanted)];
      tile_at(tile->column - way.x, tile->row - way.y);
    }
  }
}

void Plane::advance(int generations, bool counts) {
  // A tile may sleep only through the same step that last wrote it.
  if (std::exchange(last_generations_, generations) != generations)
    for (int phase = 0; phase < 2; ++phase) {
      std::copy(tiles_.begin(), tiles_.end(), awake_[phase].begin());
      awake_counts_[phase] = tiles_.size();
      for (Tile* tile : tiles_) tile->is_awake[phase] = true;
    }
  const uint64_t before = steps_;
  step(0, generations - generations / 2, false);
  step(1, generations / 2, counts);
  meter_.spend(steps_ - before + 1);
}

void Plane::step(int from, int generations, bool counts) {
  const int to = 1 - from;
  const size_t count = std::exchange(awake_counts_[from], 0);
  step_ = {
      awake_[from].data(), count, awake_[to].data(), awake_counts_[to], generations, false, 0, 0};
  vector_steps_.small_tiles[from + counts](circuit_, step_);
  awake_counts_[to] = step_.woken_count, steps_ += count;
  if (!step_.wakes_absent) return;
  for (size_t i = 0; i < count; ++i) {
    const Tile& tile = *static_cast<Tile*>(awake_[from][i]);
    for (unsigned wanted = tile.woke & tile.absent[from]; wanted; wanted &= wanted - 1) {
      const Point way = kToNeighbour[std::countr_zero(wanted)];
      const int sign = from ? -1 : 1;
      Tile& made = tile_at(tile.column + sign * way.x, tile.row + sign * way.y);
      if (!std::exchange(made.is_awake[to], true)) awake_[to][awake_counts_[to]++] = &made;
    }
  }
}

void Plane::run(int64_t generations) {
  for (; generations > 0; generations -= kMostGenerations)
    advance(int(std::min<int64_t>(generations, kMostGenerations)));
}

// Calls `visit(x, y, bits)` for each row of a tile that is not empty, in reading order.
void Plane::each_row(auto rows_of, auto visit) {
  in_order_.clear();
  for (Tile* tile : tiles_)
    if (!is_empty(rows_of(*tile))) in_order_.push_back(tile);
  meter_.spend(tiles_.size() / 4 + 4 * in_order_.size());
  std::sort(in_order_.begin(), in_order_.end(), [](const Tile* a, const Tile* b) {
    return key_of(a->column, a->row) < key_of(b->column, b->row);
  });
  for (auto first = in_order_.begin(), end = first; first != in_order_.end(); first = end) {
    uint32_t used = 0;
    for (; end != in_order_.end() && (*end)->row == (*first)->row; ++end)
      for (int y = 0; y < kSide; ++y) used |= uint32_t{rows_of(**end)[places_[y]] != 0} << y;
    for (; used; used &= used - 1) {
      const int y = std::countr_zero(used);
      for (const Tile* tile : std::span(first, end))
        visit(int64_t{tile->column} * kSide, int64_t{tile->row} * kSide + y,
              rows_of(*tile)[places_[y]]);
    }
  }
}

void Plane::read(Points& cells) {
  cells.clear();
  each_row([](const Tile& tile) { return tile.rows[0]; },
           [&](int64_t x, int64_t y, uint32_t bits) {
             for (; bits; bits &= bits - 1) cells.push_back({x + std::countr_zero(bits), y});
           });
}

size_t Plane::population() const {
  size_t count = 0;
  for (const Tile* tile : tiles_) count += population_of(tile->rows[0]);
  return count;
}

bool Plane::sweep(int64_t generations, size_t most) {
  constexpr int kBetweenCounts = 32;
  const auto mark_live = [](Tile& tile) {
    for (int i = 0; i < kRing; ++i) tile.marks[i] |= tile.rows[0][i];
  };
  const auto fits = [&] { return tiles_.size() * kSide * kSide <= most || mark_count() <= most; };
  for (Tile* tile : tiles_) mark_live(*tile);
  for (int64_t age = 1; age <= generations; ++age) {
    advance(1);
    // Every tile that has changed is awake.
    for (SmallTile* tile : std::span(awake_[0].data(), awake_counts_[0]))
      mark_live(*static_cast<Tile*>(tile));
    if (age % kBetweenCounts == 0 && !fits()) return false;
  }
  return fits();
}

size_t Plane::mark_count() const {
  size_t count = 0;
  for (const Tile* tile : tiles_) count += population_of(tile->marks);
  meter_.spend(tiles_.size());
  return count;
}

void Plane::read_marks(Segments& segments) {
  segments.clear();
  each_row(
      [](const Tile& tile) { return tile.marks; },
      [&](int64_t x, int64_t y, uint32_t bits) {
        while (bits) {
          const uint32_t carried = bits + (bits & -bits);
          segments.push_back({y, x + std::countr_zero(bits), x + std::countr_zero(carried) - 1});
          bits &= carried;
        }
      });
}

void Plane::clear_marks() {
  for (Tile* tile : tiles_) std::fill_n(tile->marks, kRing, 0);
}

}  // namespace hashlife
