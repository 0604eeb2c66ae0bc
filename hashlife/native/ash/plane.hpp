// A small pattern on the unbounded plane, run without hashing. Loading one takes about a
// microsecond.
//
// The cells are kept in *small tiles* of 28x28 (leaf/small_tile.hpp). A tile has two copies of its
// cells, called *phases*, and a *step* computes one phase from the other. An advance is a step from
// phase 0 and then a step back to it. A tile whose surroundings are as they were at its last such
// step would get the same cells again, so it *sleeps* through the step. Other tiles are *awake*.
//
// The plane also keeps *marks* on cells, to record which have been alive.
#pragma once

#include <memory>

#include "ash/points.hpp"
#include "leaf/leaf_step.hpp"

namespace hashlife {

class Plane {
 public:
  static constexpr int kMostGenerations = 2 * SmallTile::kMostGenerations;

  // A cell that goes from one live state to another counts as both born and dead.
  struct Change {
    int64_t born, died;
  };

  // A copy of the tiles that have cells. It is far quicker to take than the cells are to read.
  struct Snapshot {
    struct Tile {
      Tile() {}  // It is left unset, as `take` is about to overwrite it.

      Point corner;
      bool is_awake;
      uint32_t rows[SmallTile::kRing];

      size_t population() const;
    };
    std::vector<Tile> tiles;
    std::vector<uint32_t> planes;  // The planes of each tile in turn.
  };

  Plane(const Rule& rule, const VectorPath& path, Meter& meter);

  // Replaces the cells, which may come in any order, and clears the marks.
  void load(PointSpan cells);

  // These two change the cells between advances. Cells may be added only in empty places.
  void add(PointSpan cells);
  void clear_tile_at(Point corner);

  void take(Snapshot& snapshot);

  // Appends the cells of one of a snapshot's tiles to `cells`, in reading order.
  void add_cells_of(const Snapshot& snapshot, size_t tile, Points& cells) const;

  // Advances by up to kMostGenerations. It is quickest when each advance is as long as the last, as
  // a change of length wakes every tile.
  void advance(int generations) { advance(generations, /*counts=*/false); }

  // Does the same, and counts the cells that differ from before the advance.
  Change advance_counting(int generations) {
    advance(generations, /*counts=*/true);
    return {int64_t(step_.born), int64_t(step_.died)};
  }

  // Advances by any number of generations.
  void run(int64_t generations);

  // Replaces the contents of `cells` with the live cells, in reading order.
  void read(Points& cells);
  size_t population() const;
  size_t tile_count() const { return tiles_.size(); }

  // A tile's cells are in *layers*, each of which has a bit for every place. Layer 0 says which
  // cells are alive. In a rule of many states, the further layers together tell the states apart.
  int layer_count() const { return 1 + plane_count_; }

  // Copies the 28 rows of one layer of a tile, from the top. The tile's place is counted in tiles.
  void read_tile(int64_t column, int64_t row, int layer, uint32_t* rows);

  // The state of a cell, which must be alive.
  uint8_t state_at(Point cell);

  // The total cost of the steps that its tiles have ever taken, in the meter's unit.
  uint64_t steps() const { return steps_; }

  // The total number of generations that it has ever been advanced by.
  int64_t generations() const { return generations_; }

  // Advances by some generations, and marks every cell that is alive in any of them or at the
  // start. If there come to be more marks than `most`, it returns false, and may have stopped
  // short.
  bool mark_envelope(int64_t generations, size_t most);
  void read_marks(Segments& segments);
  size_t mark_count() const;
  void clear_marks();

 private:
  // A bit for each cell of a tile. The *ring* is the 32 rows that a step works on, of which the
  // tile's own cells take 28.
  using Rows = uint32_t[SmallTile::kRing];
  struct Tile : SmallTile {
    int32_t column, row;  // Its place on the plane, counted in tiles.
    Rows marks;

    Point corner() const { return {int64_t{column} * kSide, int64_t{row} * kSide}; }
  };
  static constexpr size_t kSlabTiles = 32;  // Tiles are allocated in *slabs* of this many.

  void advance(int generations, bool counts);
  void step(int from, int generations, bool counts);
  void wake_all();
  void wake(SmallTile& tile, int phase);
  void wake_after_edit(Tile& tile);
  void put(PointSpan cells, auto after_each);
  void wake_absent_neighbours(int from, size_t stepped_count);
  Tile*& slot_for(int64_t column, int64_t row);
  Tile& tile_at(int64_t column, int64_t row);
  Tile& neighbour_of(const Tile& tile, int phase, int neighbour);
  void make_room_for_tile();
  void link(Tile& tile);
  void list_occupied(auto rows_of);
  void each_row(auto rows_of, auto visit);
  void set_state(Tile& tile, int x, int y, int state) const;
  int state_at(const uint32_t* planes, int x, int y) const;

  const Circuit& circuit_;
  const bool is_generations_;
  const int plane_count_;  // How many planes a tile has for its cells' states.
  const SmallSteps& small_steps_;
  Meter& meter_;
  Loan loan_;
  uint8_t places_[SmallTile::kRing];  // For each row of the ring, its index in a tile's arrays.

  std::vector<std::unique_ptr<Tile[]>> slabs_;
  std::vector<std::unique_ptr<SmallTile::Phases[]>> slabs_of_planes_;
  std::vector<Tile*> tiles_;
  std::vector<Tile*> index_;     // An open-addressed table of the tiles, by their places.
  std::vector<Tile*> occupied_;  // This is only room for `list_occupied` to list tiles in.

  // This empty tile stands in for neighbours that do not exist. It is flagged as awake already, so
  // no step ever adds it to `awake_`.
  SmallTile nothing_{};
  SmallTile::Phases empty_planes_[kMostPlanes] = {};

  // For each phase, the tiles that are awake for the step from it. Each list has room for one more
  // than there are tiles, as a step writes a tile at the end before it decides whether to add it.
  std::vector<SmallTile*> awake_[2];
  size_t awake_counts_[2] = {};
  int last_generations_ = 0;  // The length of the last advance, or 0 after `load`.
  SmallStep step_{};          // The arguments and the results of the last step.
  uint64_t steps_ = 0;
  int64_t generations_ = 0;
};

}  // namespace hashlife
