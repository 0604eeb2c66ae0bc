// A small pattern on flat tiles. Loading one takes about a microsecond, and whatever is the same as
// before the last advance sleeps through the next.
#pragma once

#include <memory>

#include "ash/points.hpp"
#include "leaf/leaf_step.hpp"

namespace hashlife {

class Plane {
 public:
  static constexpr int kMostGenerations = 2 * SmallTile::kMostGenerations;

  struct Change {
    int64_t born, died;
  };

  Plane(const Rule& rule, const VectorPath& path, Meter& meter);

  // Replaces the cells, which may come in any order, and clears the marks.
  void load(PointSpan cells);

  // Advances by up to kMostGenerations. It is quickest when each advance is as long as the last.
  void advance(int generations) { advance(generations, /*counts=*/false); }

  // Does the same, and counts the cells that differ from before the advance.
  Change advance_counting(int generations) {
    advance(generations, /*counts=*/true);
    return {int64_t(step_.born), int64_t(step_.died)};
  }

  // Advances by any number of generations.
  void run(int64_t generations);

  void read(Points& cells);
  size_t population() const;
  size_t tile_count() const { return tiles_.size(); }

  // How many steps of a tile it has ever made.
  uint64_t steps() const { return steps_; }

  // Marks every cell that lives from now until so many generations later, and advances to then. It
  // gives up, and returns false, if there come to be more marks than `most`.
  bool mark_envelope(int64_t generations, size_t most);
  void read_marks(Segments& segments);
  size_t mark_count() const;
  void clear_marks();

 private:
  using Rows = uint32_t[SmallTile::kRing];
  struct Tile : SmallTile {
    int32_t column, row;
    Rows marks;
  };
  static constexpr size_t kSlabTiles = 32;

  void advance(int generations, bool counts);
  void step(int from, int generations, bool counts);
  void wake_all();
  void wake_absent_neighbours(int from, size_t stepped_count);
  Tile*& slot_for(int64_t column, int64_t row);
  Tile& tile_at(int64_t column, int64_t row);
  Tile& neighbour_of(const Tile& tile, int phase, int neighbour);
  void make_room_for_tile();
  void link(Tile& tile);
  void each_row(auto rows_of, auto visit);

  const Circuit& circuit_;
  const VectorSteps& vector_steps_;
  Meter& meter_;
  Loan loan_;
  uint8_t places_[SmallTile::kRing];  // Where each row of the ring is kept.

  std::vector<std::unique_ptr<Tile[]>> slabs_;
  std::vector<Tile*> tiles_;
  std::vector<Tile*> index_;     // An open-addressed table of the tiles, by their places.
  std::vector<Tile*> in_order_;  // This is only room for `each_row` to sort in.

  // This stands in for absent tiles. It always seems to be awake, so no step ever lists it.
  SmallTile nothing_{};

  // The tiles that are awake in each phase. Each list has room for one more than there are tiles.
  std::vector<SmallTile*> awake_[2];
  size_t awake_counts_[2] = {};
  int last_generations_ = 0;
  SmallStep step_{};
  uint64_t steps_ = 0;
};

}  // namespace hashlife
