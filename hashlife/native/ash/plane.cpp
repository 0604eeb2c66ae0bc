#include "ash/plane.hpp"

namespace hashlife {
namespace {

constexpr int kSide = SmallTile::kSide;
constexpr int kRim = SmallTile::kRim;
constexpr int kRing = SmallTile::kRing;
constexpr size_t kLeastSlots = 512;

// The way from a tile to one of the neighbours that its step from a phase reads.
Point way_to(int phase, int neighbour) {
  constexpr Point kFromPhase0[SmallTile::kNeighbours] = {{1, 0}, {0, 1}, {1, 1}};
  const Point way = kFromPhase0[neighbour];
  return phase == 0 ? way : Point{-way.x, -way.y};
}

bool is_empty(const uint32_t* rows) {
  uint32_t any = 0;
  for (int i = 0; i < kRing; ++i) any |= rows[i];
  return !any;
}

size_t population_of(const uint32_t* rows) {
  if (is_empty(rows)) return 0;
  size_t count = 0;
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
  for (bool& is_awake : nothing_.is_awake) is_awake = true;
}

Plane::Tile*& Plane::slot_for(int64_t column, int64_t row) {
  const size_t last = index_.size() - 1;
  size_t at = hash_of(key_of(column, row)) & last;
  while (index_[at] && (index_[at]->column != column || index_[at]->row != row))
    at = (at + 1) & last;
  return index_[at];
}

// Finds or makes the tile at a place.
Plane::Tile& Plane::tile_at(int64_t column, int64_t row) {
  if (Tile* const known = slot_for(column, row)) return *known;
  make_room_for_tile();
  const size_t number = tiles_.size();
  Tile& tile = slabs_[number / kSlabTiles][number % kSlabTiles];
  tile = Tile{};
  tile.column = int32_t(column);
  tile.row = int32_t(row);
  slot_for(column, row) = &tile;
  tiles_.push_back(&tile);
  link(tile);
  return tile;
}

// Finds or makes a neighbour of a tile.
Plane::Tile& Plane::neighbour_of(const Tile& tile, int phase, int neighbour) {
  const Point way = way_to(phase, neighbour);
  return tile_at(tile.column + way.x, tile.row + way.y);
}

void Plane::make_room_for_tile() {
  const size_t count = tiles_.size();
  if (count == slabs_.size() * kSlabTiles) {
    // The index and the lists take up to about sixteen pointers for each tile.
    loan_.raise_to((count + kSlabTiles) * (sizeof(Tile) + 16 * sizeof(Tile*)));
    slabs_.emplace_back(new Tile[kSlabTiles]);
    for (auto& list : awake_) list.resize(count + kSlabTiles + 1);
  }
  if (4 * count >= index_.size()) {
    index_.assign(2 * index_.size(), nullptr);
    for (Tile* tile : tiles_) slot_for(tile->column, tile->row) = tile;
  }
}

// Points a new tile at its neighbours, and them at it.
void Plane::link(Tile& tile) {
  for (int phase = 0; phase < 2; ++phase)
    for (int i = 0; i < SmallTile::kNeighbours; ++i) {
      const Point way = way_to(phase, i);
      if (Tile* const other = slot_for(tile.column + way.x, tile.row + way.y)) {
        tile.neighbours[phase][i] = other;
        other->neighbours[1 - phase][i] = &tile;
        other->absent[1 - phase] &= ~(1 << i);
      } else {
        tile.neighbours[phase][i] = &nothing_;
        tile.absent[phase] |= 1 << i;
      }
    }
}

void Plane::load(PointSpan cells) {
  tiles_.clear();
  index_.assign(kLeastSlots, nullptr);
  last_generations_ = 0;
  Tile* tile = nullptr;
  Point corner{};
  const auto is_in_tile = [&](Point cell) {
    return tile && uint64_t(cell.x - corner.x) < kSide && uint64_t(cell.y - corner.y) < kSide;
  };
  for (const Point cell : cells) {
    if (!is_in_tile(cell)) {
      tile = &tile_at(floor_divided(cell.x, kSide), floor_divided(cell.y, kSide));
      corner = {int64_t{tile->column} * kSide, int64_t{tile->row} * kSide};
      meter_.spend(1);
    }
    const auto [x, y] = cell - corner;
    tile->rows[0][places_[y]] |= 1u << x;

    // A tile must exist once there has been a cell in its input. The tiles that read this one in
    // phase 0 are its neighbours in phase 1. Branches on the cell's place could not be predicted.
    const bool is_in_west_rim = x < kRim;
    const bool is_in_north_rim = y < kRim;
    const unsigned readers = is_in_west_rim << SmallTile::kBeside |
                             is_in_north_rim << SmallTile::kOver |
                             (is_in_west_rim && is_in_north_rim) << SmallTile::kDiagonal;
    each_bit(readers & tile->absent[1], [&](int neighbour) { neighbour_of(*tile, 1, neighbour); });
  }
}

void Plane::advance(int generations, bool counts) {
  // A tile may sleep only through the same step that last wrote it.
  if (generations != last_generations_) {
    last_generations_ = generations;
    wake_all();
  }
  const uint64_t before = steps_;
  step(0, generations - generations / 2, /*counts=*/false);
  step(1, generations / 2, counts);
  meter_.spend(steps_ - before + 1);
}

void Plane::wake_all() {
  for (int phase = 0; phase < 2; ++phase) {
    std::copy(tiles_.begin(), tiles_.end(), awake_[phase].begin());
    awake_counts_[phase] = tiles_.size();
    for (Tile* tile : tiles_) tile->is_awake[phase] = true;
  }
}

// Steps the tiles that are awake in one phase. Only the step from phase 1 can count.
inline void Plane::step(int from, int generations, bool counts) {
  const int to = 1 - from;
  const size_t count = std::exchange(awake_counts_[from], 0);
  step_ = {.awake = awake_[from].data(),
           .awake_count = count,
           .woken = awake_[to].data(),
           .woken_count = awake_counts_[to],
           .generations = generations};
  const SmallTilesStep step_tiles =
      counts ? vector_steps_.small_tiles_counted : vector_steps_.small_tiles[from];
  step_tiles(circuit_, step_);
  awake_counts_[to] = step_.woken_count;
  steps_ += count;
  if (step_.wakes_absent) wake_absent_neighbours(from, count);
}

// Makes the tiles that the last step would have woken if they had existed, and wakes them.
void Plane::wake_absent_neighbours(int from, size_t stepped_count) {
  const int to = 1 - from;
  for (size_t i = 0; i < stepped_count; ++i) {
    const Tile& tile = *static_cast<Tile*>(awake_[from][i]);
    const unsigned wanted = tile.woke & tile.absent[from];
    each_bit(wanted, [&](int neighbour) {
      Tile& made = neighbour_of(tile, from, neighbour);
      if (made.is_awake[to]) return;
      made.is_awake[to] = true;
      awake_[to][awake_counts_[to]++] = &made;
    });
  }
}

void Plane::run(int64_t generations) {
  for (; generations > 0; generations -= kMostGenerations)
    advance(int(std::min<int64_t>(generations, kMostGenerations)));
}

// Calls `visit(x, y, bits)` for the rows of the tiles, in reading order. It may leave out empty
// ones. `rows_of(tile)` chooses between a tile's cells and its marks.
void Plane::each_row(auto rows_of, auto visit) {
  in_order_.clear();
  for (Tile* tile : tiles_)
    if (!is_empty(rows_of(*tile))) in_order_.push_back(tile);
  meter_.spend(tiles_.size() / 4 + 4 * in_order_.size());
  std::sort(in_order_.begin(), in_order_.end(), [](const Tile* a, const Tile* b) {
    return key_of(a->column, a->row) < key_of(b->column, b->row);
  });
  // A band is the tiles of one row.
  for (auto first = in_order_.begin(); first != in_order_.end();) {
    const int32_t row = (*first)->row;
    const auto end =
        std::find_if(first, in_order_.end(), [&](const Tile* tile) { return tile->row != row; });
    const std::span<Tile*> band(first, end);
    uint32_t used_rows = 0;
    for (const Tile* tile : band)
      for (int y = 0; y < kSide; ++y) used_rows |= uint32_t{rows_of(*tile)[places_[y]] != 0} << y;
    each_bit(used_rows, [&](int y) {
      for (const Tile* tile : band)
        visit(int64_t{tile->column} * kSide, int64_t{row} * kSide + y, rows_of(*tile)[places_[y]]);
    });
    first = end;
  }
}

void Plane::read(Points& cells) {
  cells.clear();
  const auto cells_of = [](const Tile& tile) { return tile.rows[0]; };
  each_row(cells_of, [&](int64_t x, int64_t y, uint32_t bits) {
    each_bit(bits, [&](int bit) { cells.push_back({x + bit, y}); });
  });
}

size_t Plane::population() const {
  size_t count = 0;
  for (const Tile* tile : tiles_) count += population_of(tile->rows[0]);
  return count;
}

bool Plane::mark_envelope(int64_t generations, size_t most) {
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
  const auto marks_of = [](const Tile& tile) { return tile.marks; };
  each_row(marks_of, [&](int64_t x, int64_t y, uint32_t bits) {
    each_run_of_bits(bits,
                     [&](int begin, int end) { segments.push_back({y, x + begin, x + end - 1}); });
  });
}

void Plane::clear_marks() {
  for (Tile* tile : tiles_) std::fill_n(tile->marks, kRing, 0);
}

}  // namespace hashlife
