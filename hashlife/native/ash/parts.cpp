// The plane runs the cells, and this file follows their labels (ash/crowds.hpp), a tile at a time.
//
// A tile keeps its live cells in *groups*, one for each part. In most tiles of a large machine,
// only one part is in view. Then there is nothing to join, and every cell of the next generation
// belongs to that part. Elsewhere, single sites are examined only where two parts both reach.
#include "ash/parts.hpp"

#include <deque>

#include "ash/crowds.hpp"
#include "ash/windows.hpp"

namespace hashlife {
namespace {

// What these cost, in the meter's steps: following a tile for a generation, each group that is in
// its view, and examining a site.
constexpr uint64_t kWorkOfTile = 3;
constexpr uint64_t kWorkOfGroup = 2;
constexpr uint64_t kWorkOfSite = 2;

// The centre's bit in a neighbourhood.
constexpr uint32_t kCentre = 1 << Circuit::kCentre;

const Window kWholeTile = Window::whole_tile();

// Some places that belong to one part.
struct Group {
  explicit Group(uint32_t label) : label(label) {}

  Window places;
  uint32_t label;
  uint32_t viewers = 0;  // In a tile's own groups, this is `places.viewers()`.
};
using Groups = std::vector<Group>;

// A tile is *due* when a cell in its window has changed. Any other tile would only repeat what it
// did in the last generation, so it is passed over.
struct Tile {
  int64_t column, row;       // Its place on the plane, counted in tiles.
  Tile* around[kWays] = {};  // By way, the tiles that exist so far. The centre is this one.
  uint32_t viewers = 0;      // Those of all its groups together.
  bool is_due = false;
  int64_t changed_at = -1;  // The last age in which its cells were not those of the one before.
  Groups groups = {};       // Its live cells.
  Groups claims = {};       // While it is due, the reach of each part that is in its view.
  std::vector<Window> layers = {};  // Its cells, as `Plane::read_tile` gives them.
  Window changes = {};              // The cells that changed at that age.

  // The place on the plane of (0, 0) in its window.
  Point origin() const {
    return {column * SmallTile::kSide - Window::kFirst, row * SmallTile::kSide - Window::kFirst};
  }
};

class LabelledCells {
 public:
  LabelledCells(PointSpan cells, const Rule& rule, const Neighbourhoods& neighbourhoods,
                Plane& plane, Meter& meter)
      : cells_(cells),
        has_states_(rule.has_states()),
        neighbourhoods_(neighbourhoods),
        plane_(plane),
        meter_(meter),
        loan_(meter.store),
        index_loan_(meter.store),
        partition_(cells.size(), rule, meter),
        index_of_part_(cells.size()) {
    plane_.load(cells);
    label_starting_cells();
  }

  // Joins the parts that act together in making the next generation.
  void examine_due_tiles() {
    for (Tile* tile : due_) examine(*tile);
  }

  // Runs through a cycle, and joins each starting cell to the one that takes its place. It stops
  // early if only one part is left. Returns false if it takes too many changes.
  bool run_through(const Cycle& cycle, size_t most_changes) {
    size_t change_count = 0;
    while (age_ < cycle.period) {
      examine_due_tiles();
      if (partition_.is_one_part()) return true;
      const auto [born, died] = plane_.advance_counting(1);
      change_count += born + died;
      if (change_count > most_changes) return false;
      ++age_;
      std::swap(due_, examined_);
      due_.clear();
      for (Tile* tile : examined_) tile->is_due = false;
      for (Tile* tile : examined_)
        if (read_changes(*tile)) inherit_labels(*tile);
    }
    for (uint32_t label = 0; label < cells_.size(); ++label)
      partition_.join(label, label_at(cells_[label] + Point{cycle.dx, cycle.dy}));
    return true;
  }

  Division division() { return partition_.finished(); }

 private:
  // A cell's label is its number. But each cell of a run is in the crowd of the next, if the rule
  // heeds either side, so the whole run can begin as one group.
  void label_starting_cells() {
    constexpr uint32_t kSides = (kCentre << 1) | (kCentre >> 1);
    const bool joins_runs = neighbourhoods_.cells_that_matter & kSides;
    for (uint32_t label = 0; label < cells_.size(); ++label) {
      meter_.spend(1);
      Tile& tile = tile_with(cells_[label]);
      const Point place = cells_[label] - tile.origin();
      const bool continues_run =
          !tile.groups.empty() && tile.groups.back().places.has(int(place.x) - 1, int(place.y));
      if (joins_runs && continues_run)
        partition_.join(label, tile.groups.back().label);
      else
        add_group(tile.groups, label);
      tile.groups.back().places.rows[place.y] |= 1u << place.x;
    }
    // This adds more tiles, but those are empty.
    const size_t occupied_count = tiles_.size();
    for (size_t i = 0; i < occupied_count; ++i) {
      read_changes(tiles_[i]);
      find_viewers(tiles_[i]);
    }
  }

  Tile& tile_with(Point cell) {
    return tile_at(floor_divided(cell.x, SmallTile::kSide),
                   floor_divided(cell.y, SmallTile::kSide));
  }

  // Finds or makes a tile.
  Tile& tile_at(int64_t column, int64_t row) {
    Tile*& known = index_loan_.entry_of(index_, key_of(column, row));
    if (known) return *known;
    meter_.spend(kWays);
    // The lists of due tiles take up to about six pointers for each tile.
    borrow(sizeof(Tile) + plane_.layer_count() * sizeof(Window) + 6 * sizeof(Tile*));
    Tile& tile = tiles_.emplace_back(Tile{column, row});
    tile.layers.resize(plane_.layer_count());
    known = &tile;
    for (int way = 0; way < kWays; ++way) {
      const Point offset = offset_of(way);
      if (Tile* const* const other = index_.find(key_of(column + offset.x, row + offset.y))) {
        tile.around[way] = *other;
        (*other)->around[opposite_of(way)] = &tile;
      }
    }
    return tile;
  }

  void borrow(size_t bytes) {
    bytes_ += bytes;
    loan_.raise_to(bytes_);
  }

  Group& add_group(Groups& groups, uint32_t label) {
    if (groups.size() == groups.capacity()) {
      const size_t more = groups.size() / 2 + 1;
      borrow(more * sizeof(Group));
      groups.reserve(groups.size() + more);
    }
    return groups.emplace_back(label);
  }

  // Finds or adds the group of a label's part, in a list that only this method has added to. No
  // parts may be joined, and no other list filled, until that list is complete.
  Group& group_for(Groups& groups, uint32_t label) {
    const uint32_t part = partition_.part_of(label);
    uint32_t& index = index_of_part_[part];
    if (index < groups.size() && groups[index].label == part) return groups[index];
    index = uint32_t(groups.size());
    return add_group(groups, part);
  }

  // Calls `visit(way, group)` for each group that has a cell in a tile's window.
  void each_group_in_view(const Tile& tile, auto visit) {
    uint32_t ways = 0;
    for (int way = 0; way < kWays; ++way)
      if (const Tile* const other = tile.around[way])
        ways |= ((other->viewers >> opposite_of(way)) & 1) << way;
    each_bit(ways, [&](int way) {
      for (const Group& group : tile.around[way]->groups)
        if ((group.viewers >> opposite_of(way)) & 1) visit(way, group);
    });
  }

  // Sets a tile's claims, and examines the sites at which parts meet.
  void examine(Tile& tile) {
    in_view_.clear();
    each_group_in_view(tile, [&](int way, const Group& group) {
      group_for(in_view_, group.label).places.add_from(way, group.places);
    });
    meter_.spend(kWorkOfTile + kWorkOfGroup * in_view_.size());
    tile.claims.clear();
    if (in_view_.size() == 1) {
      add_group(tile.claims, in_view_[0].label).places = kWholeTile;
      return;
    }
    Window reached;
    Window shared;
    for (const Group& group : in_view_) {
      const Window reach = group.places.reach(neighbourhoods_.cells_that_matter);
      shared |= reached & reach;
      reached |= reach;
      add_group(tile.claims, group.label).places = reach;
    }
    if (!shared.is_empty()) examine_sites(tile, shared & sites_beside_changes(tile));
  }

  // The sites whose neighbourhoods have just changed. Any other has been examined as it is now.
  Window sites_beside_changes(const Tile& tile) const {
    Window changes;
    for (int way = 0; way < kWays; ++way) {
      const Tile* const other = tile.around[way];
      if (other && other->changed_at == age_) changes.add_from(way, other->changes);
    }
    return changes.reach(neighbourhoods_.cells_that_matter);
  }

  // Examines some sites of the tile whose groups are in `in_view_`.
  void examine_sites(const Tile& tile, const Window& sites) {
    if (sites.is_empty()) return;
    Window near;
    sites.each_place([&](int x, int y) {
      for (int dy = -1; dy <= 1; ++dy) near.rows[y + dy] |= 0b111u << (x - 1);
    });
    // These are filled in only for the live cells that are near the sites.
    Window alive;
    uint32_t labels[Window::kRows][Window::kRows];
    uint8_t states[Window::kRows][Window::kRows];
    for (const Group& group : in_view_) {
      const Window cells = group.places & near;
      if (cells.is_empty()) continue;
      alive |= cells;
      cells.each_place([&](int x, int y) {
        labels[y][x] = group.label;
        states[y][x] = has_states_ ? plane_.state_at(tile.origin() + Point{x, y}) : 1;
      });
    }

    sites.each_place([&](int x, int y) {
      meter_.spend(kWorkOfSite);
      Crowd crowd{};
      for (int bit = 0; bit < kWays; ++bit) {
        const Point offset = offset_of(bit);
        if (alive.has(x + int(offset.x), y + int(offset.y))) crowd.neighbourhood |= 1u << bit;
      }
      crowd.neighbourhood &= neighbourhoods_.cells_that_matter;
      if (!neighbourhoods_.may_matter[crowd.neighbourhood]) return;
      each_bit(crowd.neighbourhood, [&](int bit) {
        const Point place = Point{x, y} + offset_of(bit);
        crowd.labels[bit] = labels[place.y][place.x];
        crowd.states[bit] = states[place.y][place.x];
      });
      partition_.examine(crowd);
    });
  }

  // Copies a tile's cells from the plane, and makes every tile due that sees one of them change.
  // Returns whether any has changed.
  bool read_changes(Tile& tile) {
    Window changes;
    for (size_t layer = 0; layer < tile.layers.size(); ++layer) {
      Window now;
      plane_.read_tile(tile.column, tile.row, int(layer), now.rows + Window::kFirst);
      for (uint32_t& row : now.rows) row <<= Window::kFirst;
      changes |= now ^ tile.layers[layer];
      tile.layers[layer] = now;
    }
    const uint32_t viewers = changes.viewers();
    if (viewers == 0) return false;
    tile.changes = changes;
    tile.changed_at = age_;
    each_bit(viewers, [&](int way) {
      Tile* viewer = tile.around[way];
      if (!viewer) viewer = &tile_at(tile.column + offset_of(way).x, tile.row + offset_of(way).y);
      if (!viewer->is_due) due_.push_back(viewer);
      viewer->is_due = true;
    });
    return true;
  }

  // Gives each live cell to the part that claimed its place. If several did, they are one by now.
  void inherit_labels(Tile& tile) {
    tile.groups.clear();
    for (const Group& claim : tile.claims) {
      const Window cells = claim.places & tile.layers[0];
      if (!cells.is_empty()) group_for(tile.groups, claim.label).places |= cells;
    }
    find_viewers(tile);
  }

  static void find_viewers(Tile& tile) {
    tile.viewers = 0;
    for (Group& group : tile.groups) {
      group.viewers = group.places.viewers();
      tile.viewers |= group.viewers;
    }
  }

  uint32_t label_at(Point cell) {
    meter_.spend(1);
    const Tile& tile = tile_with(cell);
    const Point place = cell - tile.origin();
    const auto group = std::find_if(tile.groups.begin(), tile.groups.end(), [&](const Group& any) {
      return any.places.has(int(place.x), int(place.y));
    });
    require(group != tile.groups.end(), "the cells do not have that cycle");
    return group->label;
  }

  const PointSpan cells_;
  const bool has_states_;
  const Neighbourhoods& neighbourhoods_;
  Plane& plane_;
  Meter& meter_;
  Loan loan_;
  Loan index_loan_;
  size_t bytes_ = 0;  // What `loan_` has borrowed.
  Partition partition_;
  int64_t age_ = 0;

  std::deque<Tile> tiles_;
  FlatMap<uint64_t, Tile*> index_;
  std::vector<Tile*> due_;
  std::vector<Tile*> examined_;  // The tiles that were due in the generation before.

  Groups in_view_;  // The live cells in the window of the tile that is being examined.

  // For each part, where `group_for` last put its group. An entry may be left from another list.
  std::vector<uint32_t> index_of_part_;
};

}  // namespace

Neighbourhoods::Neighbourhoods(const Rule& rule, uint32_t neighbours) : cells_that_matter(kCentre) {
  if (rule.has_states()) {
    cells_that_matter |= neighbours;
    std::fill(may_matter + 1, std::end(may_matter), true);
    return;
  }
  // Each neighbourhood is compared with those that have one live cell fewer. They have lower
  // numbers, so their entries are already filled in.
  for (uint32_t cells = 0; cells < kNeighbourhoods; ++cells) {
    may_matter[cells] = rule.lives(cells) || (cells & kCentre);
    each_bit(cells, [&](int bit) {
      const uint32_t fewer = cells - (1u << bit);
      if (rule.lives(cells) != rule.lives(fewer)) cells_that_matter |= 1u << bit;
      if (may_matter[fewer]) may_matter[cells] = true;
    });
  }
}

std::optional<Division> parts_of(PointSpan cells, std::optional<Cycle> cycle, size_t most_changes,
                                 const Rule& rule, const Neighbourhoods& neighbourhoods,
                                 Plane& plane, Meter& meter) {
  LabelledCells labelled(cells, rule, neighbourhoods, plane, meter);
  if (cycle) {
    if (!labelled.run_through(*cycle, most_changes)) return std::nullopt;
  } else {
    labelled.examine_due_tiles();
  }
  return labelled.division();
}

}  // namespace hashlife
