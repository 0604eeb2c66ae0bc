#include "ash/departures.hpp"

namespace hashlife {
namespace {

constexpr int kGenerationsPerReview = Departures::kLap * Departures::kLapsPerReview;

// A ship is kept further than this from all else. To be out of reach would do for its future. But
// this far away it also shares no place with anything during an advance, so its heat is its own.
constexpr int kClearance = Plane::kMostGenerations;
static_assert(kClearance >= kReach);

// Each ship is compared with all the others in a review, so only this many are set aside.
constexpr size_t kMostShips = 32;

// A tile with more cells than this is not tried.
constexpr size_t kMostShipCells = 24;

Point moved_by_laps(int laps, const Body& ship) {
  const Cycle& cycle = ship.shape->cycle;
  const int periods = laps * Departures::kLap / int(cycle.period);
  return ship.place + Point{periods * cycle.dx, periods * cycle.dy};
}

}  // namespace

bool Departures::Bounds::is_within(int64_t distance, const Bounds& other) const {
  const int64_t gap_in_x = std::max(left - other.right, other.left - right);
  const int64_t gap_in_y = std::max(top - other.bottom, other.top - bottom);
  return std::max(gap_in_x, gap_in_y) <= distance;
}

void Departures::Bounds::include(const Bounds& other) {
  *this = {std::min(left, other.left), std::min(top, other.top), std::max(right, other.right),
           std::max(bottom, other.bottom)};
}

size_t Departures::population() const {
  size_t total = 0;
  for (const Body& ship : ships_) total += ship.shape->cells.size();
  return total;
}

int64_t Departures::heat() const {
  int64_t total = 0;
  for (const Body& ship : ships_) total += *ship.shape->heat;
  return total;
}

void Departures::move_by_a_lap() {
  for (Body& ship : ships_) ship.place = moved_by_laps(1, ship);
}

void Departures::review(const Plane::Snapshot& now) {
  occupied_.resize(now.tiles.size());
  Bounds all{INT64_MAX / 2, INT64_MAX / 2, INT64_MIN / 2, INT64_MIN / 2};  // It holds nothing.
  for (size_t tile = 0; tile < now.tiles.size(); ++tile) {
    const Point corner = now.tiles[tile].corner;
    constexpr int kLast = SmallTile::kSide - 1;
    occupied_[tile] = {corner.x, corner.y, corner.x + kLast, corner.y + kLast};
    all.include(occupied_[tile]);
  }
  all_occupied_ = all;
  recall_unsafe_ships();
  for (size_t tile = 0; tile < now.tiles.size() && ships_.size() < kMostShips; ++tile)
    if (now.tiles[tile].is_awake) try_to_set_aside(now, tile);
}

void Departures::recall_all() {
  for (const Body& ship : ships_) put_back(ship);
  ships_.clear();
}

// The ship's extent holds it in every generation, if it is moved at the ship's velocity.
Departures::Bounds Departures::bounds_after(int laps, const Body& ship) {
  const Point place = moved_by_laps(laps, ship);
  const auto& [lows, highs] = *ship.shape->extent;
  return {place.x + lows[0], place.y + lows[1], place.x + highs[0], place.y + highs[1]};
}

// Whether a ship will be clear of all else until the next review. If it is still on the plane, it
// must be all that `own_tile` holds.
//
// Only its last place need be compared with the plane. It cannot outrun light, so if the spreading
// cells ever came near it, they would still be near at the end.
bool Departures::is_safe(const Body& ship, const Bounds* own_tile) const {
  const Bounds last = bounds_after(kLapsPerReview, ship);
  const auto may_reach = [&](const Bounds& cells) {
    return last.is_within(kGenerationsPerReview + kClearance, cells) && &cells != own_tile;
  };
  if (may_reach(all_occupied_) && std::any_of(occupied_.begin(), occupied_.end(), may_reach))
    return false;

  const auto path_of = [](const Body& any) {
    Bounds path = bounds_after(0, any);
    path.include(bounds_after(kLapsPerReview, any));
    return path;
  };
  const Bounds path = path_of(ship);
  return std::none_of(ships_.begin(), ships_.end(), [&](const Body& other) {
    return &other != &ship && path.is_within(kClearance, path_of(other));
  });
}

// A ship that is recalled is then part of the plane, so all the others must be judged again.
void Departures::recall_unsafe_ships() {
  const auto is_unsafe = [&](const Body& ship) { return !is_safe(ship, nullptr); };
  for (;;) {
    const auto unsafe = std::find_if(ships_.begin(), ships_.end(), is_unsafe);
    if (unsafe == ships_.end()) return;
    put_back(*unsafe);
    occupied_.push_back(bounds_after(0, *unsafe));
    all_occupied_.include(occupied_.back());
    ships_.erase(unsafe);
  }
}

// Sets the cells of one tile aside, if they are a ship and that is safe.
void Departures::try_to_set_aside(const Plane::Snapshot& now, size_t tile) {
  const Bounds& own = occupied_[tile];
  const auto touches = [&](const Bounds& other) {
    return own.is_within(1, other) && &other != &own;
  };
  if (std::any_of(occupied_.begin(), occupied_.end(), touches)) return;
  if (now.tiles[tile].population() > kMostShipCells) return;

  cells_.clear();
  plane_.add_cells_of(now, tile, cells_);
  Shape* const shape = shapes_.periodic(cells_, kLap, SIZE_MAX);
  if (!shape || !shape->cycle.moves() || kLap % shape->cycle.period != 0) return;
  shapes_.measured(*shape);
  shapes_.with_heat(*shape);
  const Body ship{shape, cells_[0]};
  if (!is_safe(ship, &own)) return;
  plane_.clear_tile_at(now.tiles[tile].corner);
  ships_.push_back(ship);
}

void Departures::put_back(const Body& ship) {
  cells_.clear();
  for (const Point cell : ship.shape->cells) cells_.push_back(cell + ship.place);
  plane_.add(cells_);
}

}  // namespace hashlife
