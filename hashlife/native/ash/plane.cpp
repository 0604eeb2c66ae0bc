// A tile has two copies of its cells, called *phases*, and a *step* computes one from the other.
// Between advances the pattern is in phase 0. A step reads the tile's *input*, which is its own
// cells and the nearest edges of three neighbours. A tile is *awake* for a step if that input has
// changed, and otherwise it is skipped. leaf/small_tile.hpp has a picture.
#include "ash/plane.hpp"

namespace hashlife {
namespace {

constexpr int kSide = SmallTile::kSide;  // The width of a tile.
constexpr int kRim = SmallTile::kRim;    // The width of the edge that is read from a neighbour.
constexpr int kRing = SmallTile::kRing;  // The rows of an input, and of a tile's arrays.
constexpr int kWordsInPlane = 2 * kRing;
constexpr size_t kLeastSlots = 512;  // The first size of the index of tiles.

// The offset, in tiles, of one of the neighbours that a step reads. From phase 0 those are to the
// east, the south and the south-east. From phase 1 they are on the opposite sides.
Point way_to(int phase, int neighbour) {
  constexpr Point kFromPhase0[SmallTile::kNeighbours] = {{1, 0}, {0, 1}, {1, 1}};
  const Point way = kFromPhase0[neighbour];
  return phase == 0 ? way : Point{-way.x, -way.y};
}

const uint32_t* words_of(const SmallTile::Phases* planes) {
  return reinterpret_cast<const uint32_t*>(planes);
}

bool is_empty(const uint32_t* rows) {
  using Words = uint64_t __attribute__((vector_size(16)));
  Words any{};
  for (int i = 0; i < kRing; i += 4) {
    Words some;
    std::memcpy(&some, rows + i, sizeof some);
    any |= some;
  }
  return (any[0] | any[1]) == 0;
}

size_t population_of(const uint32_t* rows) {
  if (is_empty(rows)) return 0;
  size_t count = 0;
  for (int i = 0; i < kRing; i += 2) count += count_bits(rows[i] | (uint64_t{rows[i + 1]} << 32));
  return count;
}

// Of all rules, only Generations have several planes in a leap's tiles. Small tiles have the same.
bool is_generations(const Rule& rule) { return rule.planes() > 1; }

int plane_count_of(const Rule& rule) {
  if (!rule.has_states()) return 0;
  return is_generations(rule) ? rule.planes() : int(std::bit_width(unsigned(rule.states() - 1)));
}

const SmallSteps& small_steps_of(const Rule& rule, const VectorPath& path) {
  if (!rule.has_states()) return rule.steps_on(path).small_tiles;
  return is_generations(rule) ? path.small_generations : path.small_states;
}

}  // namespace

Plane::Plane(const Rule& rule, const VectorPath& path, Meter& meter)
    : circuit_(rule.circuit()),
      is_generations_(is_generations(rule)),
      plane_count_(plane_count_of(rule)),
      small_steps_(small_steps_of(rule, path)),
      meter_(meter),
      loan_(meter.store) {
  // A tile's rows are stored as several vectors, with a row in each lane. Row 0 is in the first
  // vector, row 1 is in the second, and so on round the vectors (leaf/gates.hpp).
  const int vectors = kRing / path.lanes;
  for (int row = 0; row < kRing; ++row) {
    const int which_vector = row % vectors;
    const int lane = row / vectors;
    places_[row] = uint8_t(which_vector * path.lanes + lane);
  }
  for (bool& is_awake : nothing_.is_awake) is_awake = true;
  nothing_.planes = empty_planes_;
}

// A cell has a bit in each plane, and those bits are its state in binary. But in Generations the
// first plane has only the cells in state 1, and the rest count how long a cell has been dying.
void Plane::set_state(Tile& tile, int x, int y, int state) const {
  const bool is_dying = is_generations_ && state > 1;
  const unsigned bits = is_dying ? (state - 1) << 1 : state;
  for (int i = 0; i < plane_count_; ++i) tile.planes[i][0][places_[y]] |= ((bits >> i) & 1) << x;
}

// `planes` are those of one tile, each in both of its phases.
int Plane::state_at(const uint32_t* planes, int x, int y) const {
  if (plane_count_ == 0) return 1;
  int bits = 0;
  for (int i = 0; i < plane_count_; ++i)
    bits |= ((planes[i * kWordsInPlane + places_[y]] >> x) & 1) << i;
  const bool is_dying = is_generations_ && bits > 1;
  return is_dying ? (bits >> 1) + 1 : bits;
}

// The slot of the index that has the tile at a place, or else the empty slot where it would go.
Plane::Tile*& Plane::slot_for(int64_t column, int64_t row) {
  const size_t mask = index_.size() - 1;  // The size is a power of two.
  size_t at = hash_of(key_of(column, row)) & mask;
  while (index_[at] && (index_[at]->column != column || index_[at]->row != row))
    at = (at + 1) & mask;
  return index_[at];
}

// Finds or makes the tile at a place.
Plane::Tile& Plane::tile_at(int64_t column, int64_t row) {
  if (Tile* const known = slot_for(column, row)) return *known;
  make_room_for_tile();
  const size_t number = tiles_.size();
  Tile& tile = slabs_[number / kSlabTiles][number % kSlabTiles];
  tile = Tile{};
  if (plane_count_ > 0) {
    tile.planes = &slabs_of_planes_[number / kSlabTiles][(number % kSlabTiles) * plane_count_];
    std::memset(tile.planes, 0, plane_count_ * sizeof(SmallTile::Phases));
  }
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

// Allocates more tiles if all are in use, and doubles the index if it is a quarter full.
void Plane::make_room_for_tile() {
  const size_t count = tiles_.size();
  if (count == slabs_.size() * kSlabTiles) {
    // The index and the lists take up to about sixteen pointers for each tile.
    const size_t bytes_per_tile =
        sizeof(Tile) + plane_count_ * sizeof(SmallTile::Phases) + 16 * sizeof(Tile*);
    loan_.raise_to((count + kSlabTiles) * bytes_per_tile);
    slabs_.emplace_back(new Tile[kSlabTiles]);
    if (plane_count_ > 0)
      slabs_of_planes_.emplace_back(new SmallTile::Phases[kSlabTiles * plane_count_]);
    for (auto& list : awake_) list.resize(count + kSlabTiles + 1);
  }
  if (4 * count >= index_.size()) {
    index_.assign(2 * index_.size(), nullptr);
    for (Tile* tile : tiles_) slot_for(tile->column, tile->row) = tile;
  }
}

// Points a new tile at its neighbours, and them at it. If B is neighbour i of A in one phase, then
// A is neighbour i of B in the other. Bit i of `absent` says that neighbour i does not exist yet.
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

// Puts cells in their tiles, and calls `after_each(tile)` for each cell.
void Plane::put(PointSpan cells, auto after_each) {
  Tile* tile = nullptr;
  Point corner{};
  // A negative difference becomes a huge one as unsigned, so one comparison checks both sides.
  const auto is_in_tile = [&](Point cell) {
    return tile && uint64_t(cell.x - corner.x) < kSide && uint64_t(cell.y - corner.y) < kSide;
  };
  for (const Point cell : cells) {
    if (!is_in_tile(cell)) {
      tile = &tile_at(floor_divided(cell.x, kSide), floor_divided(cell.y, kSide));
      corner = tile->corner();
      meter_.spend(1);
    }
    const int x = int(cell.x - corner.x);
    const int y = int(cell.y - corner.y);
    tile->rows[0][places_[y]] |= 1u << x;
    set_state(*tile, x, y, int(cell.state));

    // A tile must exist once there has been a cell in its input, so this makes any missing tiles
    // that will read the cell. Those are to the west and the north, which makes them this tile's
    // neighbours in phase 1. `readers` has a bit for each, as the processor could not predict
    // branches on the cell's place.
    const bool is_in_west_rim = x < kRim;
    const bool is_in_north_rim = y < kRim;
    const unsigned readers = (is_in_west_rim << SmallTile::kBeside) |
                             (is_in_north_rim << SmallTile::kOver) |
                             ((is_in_west_rim && is_in_north_rim) << SmallTile::kDiagonal);
    each_bit(readers & tile->absent[1], [&](int neighbour) { neighbour_of(*tile, 1, neighbour); });
    after_each(*tile);
  }
}

void Plane::load(PointSpan cells) {
  tiles_.clear();
  index_.assign(kLeastSlots, nullptr);
  awake_counts_[0] = 0;
  awake_counts_[1] = 0;
  last_generations_ = 0;  // So the next advance wakes every tile.
  put(cells, [](Tile&) {});
}

void Plane::add(PointSpan cells) {
  put(cells, [&](Tile& tile) { wake_after_edit(tile); });
}

void Plane::clear_tile_at(Point corner) {
  Tile& tile = tile_at(corner.x / kSide, corner.y / kSide);
  std::fill_n(tile.rows[0], kRing, 0);
  for (int i = 0; i < plane_count_; ++i) std::fill_n(tile.planes[i][0], kRing, 0);
  wake_after_edit(tile);
}

void Plane::wake(SmallTile& tile, int phase) {
  if (tile.is_awake[phase]) return;
  tile.is_awake[phase] = true;
  awake_[phase][awake_counts_[phase]++] = &tile;
}

// The tiles that read an edited one have a new input. Its own phase 0 is also no longer the result
// of its last step from phase 1, so it must take that step again even if nothing else changes.
void Plane::wake_after_edit(Tile& tile) {
  wake(tile, 0);
  for (SmallTile* reader : tile.neighbours[1]) wake(*reader, 0);
  wake(tile, 1);
}

// Sets `occupied_` to the tiles that have any bit in the rows that `rows_of` picks out.
void Plane::list_occupied(auto rows_of) {
  occupied_.resize(tiles_.size());
  size_t count = 0;
  for (Tile* tile : tiles_) {
    occupied_[count] = tile;
    count += !is_empty(rows_of(*tile));  // A branch here could not be predicted.
  }
  occupied_.resize(count);
}

size_t Plane::Snapshot::Tile::population() const { return population_of(rows); }

void Plane::take(Snapshot& snapshot) {
  list_occupied([](const Tile& tile) { return tile.rows[0]; });
  snapshot.tiles.resize(occupied_.size());
  snapshot.planes.clear();
  Snapshot::Tile* copy = snapshot.tiles.data();
  for (const Tile* tile : occupied_) {
    copy->corner = tile->corner();
    copy->is_awake = tile->is_awake[0];
    std::memcpy(copy->rows, tile->rows[0], sizeof copy->rows);
    ++copy;
    if (const uint32_t* const planes = words_of(tile->planes))
      snapshot.planes.insert(snapshot.planes.end(), planes, planes + plane_count_ * kWordsInPlane);
  }
}

void Plane::add_cells_of(const Snapshot& snapshot, size_t tile, Points& cells) const {
  const Snapshot::Tile& copy = snapshot.tiles[tile];
  const uint32_t* const planes = snapshot.planes.data() + tile * plane_count_ * kWordsInPlane;
  for (int y = 0; y < kSide; ++y)
    each_bit(copy.rows[places_[y]],
             [&](int x) { cells.push_back(Point{x, y, state_at(planes, x, y)} + copy.corner); });
}

// Steps to phase 1 and back, with about half of the generations each way. If `counts` is true, the
// births and deaths are left in `step_`.
void Plane::advance(int generations, bool counts) {
  // A tile that is skipped keeps the result of its last step. That is right only if the new step is
  // of the same length.
  if (generations != last_generations_) {
    last_generations_ = generations;
    wake_all();
  }
  const uint64_t before = steps_;
  step(0, generations - generations / 2, /*counts=*/false);
  step(1, generations / 2, counts);
  generations_ += generations;
  meter_.spend(steps_ - before + 1);
}

void Plane::wake_all() {
  for (int phase = 0; phase < 2; ++phase) {
    std::copy(tiles_.begin(), tiles_.end(), awake_[phase].begin());
    awake_counts_[phase] = tiles_.size();
    for (Tile* tile : tiles_) tile->is_awake[phase] = true;
  }
}

// Steps the tiles that are awake in phase `from`, and wakes those whose inputs change as a result.
// Only the step from phase 1 can count births and deaths.
inline void Plane::step(int from, int generations, bool counts) {
  const int to = 1 - from;
  const size_t count = std::exchange(awake_counts_[from], 0);
  step_ = {.awake = awake_[from].data(),
           .awake_count = count,
           .woken = awake_[to].data(),
           .woken_count = awake_counts_[to],
           .generations = generations,
           .planes = plane_count_};
  const SmallTilesStep step_tiles = counts ? small_steps_.counted : small_steps_.from_phase[from];
  step_tiles(circuit_, step_);
  awake_counts_[to] = step_.woken_count;
  steps_ += count + step_.extra_cost;
  if (step_.wakes_absent) wake_absent_neighbours(from, count);
}

// Makes the tiles that the last step would have woken if they had existed, and wakes them.
void Plane::wake_absent_neighbours(int from, size_t stepped_count) {
  const int to = 1 - from;
  for (size_t i = 0; i < stepped_count; ++i) {
    const Tile& tile = *static_cast<Tile*>(awake_[from][i]);
    const unsigned wanted = tile.woke & tile.absent[from];  // Both have a bit for each neighbour.
    each_bit(wanted, [&](int neighbour) { wake(neighbour_of(tile, from, neighbour), to); });
  }
}

void Plane::run(int64_t generations) {
  for (; generations > 0; generations -= kMostGenerations)
    advance(int(std::min<int64_t>(generations, kMostGenerations)));
}

// Calls `visit(tile, y, bits)` for each row of each tile, in reading order, where y counts from the
// tile's top. It may leave out empty rows. `rows_of(tile)` gives either a tile's cells or its
// marks.
void Plane::each_row(auto rows_of, auto visit) {
  list_occupied(rows_of);
  meter_.spend(tiles_.size() / 4 + 4 * occupied_.size());
  std::sort(occupied_.begin(), occupied_.end(), [](const Tile* a, const Tile* b) {
    return key_of(a->column, a->row) < key_of(b->column, b->row);
  });
  // A band is the tiles that lie side by side, with the same `row`.
  for (auto first = occupied_.begin(); first != occupied_.end();) {
    const int32_t row = (*first)->row;
    const auto end =
        std::find_if(first, occupied_.end(), [&](const Tile* tile) { return tile->row != row; });
    const std::span<Tile*> band(first, end);
    uint32_t used_rows = 0;  // Bit y is set if row y of some tile in the band is not empty.
    for (const Tile* tile : band)
      for (int y = 0; y < kSide; ++y) used_rows |= uint32_t{rows_of(*tile)[places_[y]] != 0} << y;
    each_bit(used_rows, [&](int y) {
      for (const Tile* tile : band) visit(*tile, y, rows_of(*tile)[places_[y]]);
    });
    first = end;
  }
}

void Plane::read(Points& cells) {
  cells.clear();
  const auto cells_of = [](const Tile& tile) { return tile.rows[0]; };
  each_row(cells_of, [&](const Tile& tile, int y, uint32_t bits) {
    each_bit(bits, [&](int x) {
      cells.push_back(Point{x, y, state_at(words_of(tile.planes), x, y)} + tile.corner());
    });
  });
}

void Plane::read_tile(int64_t column, int64_t row, int layer, uint32_t* rows) {
  const SmallTile* tile = slot_for(column, row);
  if (!tile) tile = &nothing_;
  const uint32_t* const ring = layer == 0 ? tile->rows[0] : tile->planes[layer - 1][0];
  for (int y = 0; y < kSide; ++y) rows[y] = ring[places_[y]];
}

uint8_t Plane::state_at(Point cell) {
  const Tile& tile = *slot_for(floor_divided(cell.x, kSide), floor_divided(cell.y, kSide));
  const Point place = cell - tile.corner();
  return uint8_t(state_at(words_of(tile.planes), int(place.x), int(place.y)));
}

size_t Plane::population() const {
  size_t count = 0;
  for (const Tile* tile : tiles_) count += population_of(tile->rows[0]);
  return count;
}

bool Plane::mark_envelope(int64_t generations, size_t most) {
  constexpr int kGenerationsBetweenCounts = 32;
  const auto mark_live = [](Tile& tile) {
    for (int i = 0; i < kRing; ++i) tile.marks[i] |= tile.rows[0][i];
  };
  // The marks need not be counted while the tiles have too few cells to exceed the limit.
  const auto fits = [&] { return tiles_.size() * kSide * kSide <= most || mark_count() <= most; };
  for (Tile* tile : tiles_) mark_live(*tile);
  for (int64_t age = 1; age <= generations; ++age) {
    advance(1);
    // Every tile that has changed is awake, so only those can have new cells to mark.
    for (SmallTile* tile : std::span(awake_[0].data(), awake_counts_[0]))
      mark_live(*static_cast<Tile*>(tile));
    if (age % kGenerationsBetweenCounts == 0 && !fits()) return false;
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
  each_row(marks_of, [&](const Tile& tile, int y, uint32_t bits) {
    const Point corner = tile.corner();
    each_run_of_bits(bits, [&](int begin, int end) {
      segments.push_back({corner.y + y, corner.x + begin, corner.x + end - 1});
    });
  });
}

void Plane::clear_marks() {
  for (Tile* tile : tiles_) std::fill_n(tile->marks, kRing, 0);
}

}  // namespace hashlife
