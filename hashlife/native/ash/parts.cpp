#include "ash/parts.hpp"

#include <climits>

#include "leaf/small_states.hpp"

namespace hashlife {
namespace {

// What these cost, in the meter's steps: changing a cell's state, and asking a rule of many states
// about a neighbourhood.
constexpr uint64_t kWorkOfChange = 8;
constexpr uint64_t kWorkOfNextState = 6;

// The centre's bit in a neighbourhood.
constexpr uint32_t kCentre = 1 << Circuit::kCentre;

// A neighbourhood is nine bits. From bit 8 down, they are NW N NE W centre E SW S SE. A cell's
// *key* has its y in the high 32 bits and its x in the low 32.
//
// This gives what to add to the key of a neighbourhood's centre, for the key of the cell at `bit`.
// A negative offset wraps round, and so does the sum, which therefore comes out right.
uint64_t offset_of(int bit) {
  const int64_t dx = 1 - bit % 3;
  const int64_t dy = 1 - bit / 3;
  return uint64_t(dy * (int64_t{1} << 32) + dx);
}

// A plain automaton in which every live cell carries a *label*: the number of a starting cell that
// it descends from. Labels are joined into sets as their cells act together, and each set is a
// part.
//
// A *site* is a place on the plane, alive or dead, together with its neighbourhood. It is examined
// only when it is *due*, which is when that neighbourhood has changed. A *crowd* is the live cells
// of one neighbourhood, with their labels and states.
class LabelledLife {
 public:
  LabelledLife(PointSpan cells, const Rule& rule, const Neighbourhoods& neighbourhoods,
               Meter& meter)
      : cells_(cells),
        rule_(rule),
        neighbourhoods_(neighbourhoods),
        meter_(meter),
        loan_(meter.store),
        crowds_loan_(meter.store) {
    sets_.reset(cells.size());
    for (uint32_t label = 0; label < cells.size(); ++label)
      make({key_at(cells[label]), label, uint8_t(cells[label].state)});
  }

  // Finds the changes that the next generation will bring, and joins the labels that make them.
  void examine_due_sites() {
    changes_.clear();
    for (const uint64_t site : due_) examine(site);
    due_.clear();
  }

  // Runs through a cycle, and joins each starting cell to the one that takes its place. Returns
  // false if that takes too many changes.
  bool run_through(const Cycle& cycle, size_t most_changes) {
    size_t change_count = 0;
    for (int64_t age = 0; age < cycle.period; ++age) {
      examine_due_sites();
      change_count += changes_.size();
      if (change_count > most_changes) return false;
      for (const Change& change : changes_) make(change);
    }
    for (uint32_t label = 0; label < cells_.size(); ++label) {
      const Point moved = cells_[label] + Point{cycle.dx, cycle.dy};
      sets_.join(label, sites_.find(key_at(moved))->label);
    }
    return true;
  }

  // One part may suppress a birth that another would cause if it were alone. This joins parts until
  // that happens nowhere. Where just two parts meet there is no choice of which to join, so the
  // crowds of fewest parts go first.
  void join_suppressing_parts() {
    constexpr int kNoNeed = INT_MAX;
    std::vector<int> parts_to_join;  // For each crowd, how many parts it has, or else kNoNeed.
    for (;;) {
      meter_.spend(2 * crowds_.size());
      parts_to_join.clear();
      int fewest = kNoNeed;
      for (const Crowd& crowd : crowds_) {
        const Meeting meeting = meeting_in(crowd);
        const bool needs_joining = meeting.parts > 1 && would_one_give_birth(crowd, meeting);
        parts_to_join.push_back(needs_joining ? meeting.parts : kNoNeed);
        fewest = std::min(fewest, parts_to_join.back());
      }
      if (fewest == kNoNeed) return;
      for (size_t i = 0; i < crowds_.size(); ++i)
        if (parts_to_join[i] == fewest) join(crowds_[i]);
    }
  }

  Division division() {
    Division division;
    for (uint32_t label = 0; label < cells_.size(); ++label)
      division.labels.push_back(sets_.find(label));
    division.renumber(cells_.size());
    return division;
  }

 private:
  struct Site {
    uint32_t label;  // That of its own cell, if it is alive.
    uint16_t neighbourhood;
    uint8_t state;
    bool is_due;
  };

  // A cell's change to another state.
  struct Change {
    uint64_t key;
    uint32_t label;
    uint8_t state;
  };

  struct Crowd {
    uint32_t neighbourhood;
    uint32_t labels[9];  // By bit of the neighbourhood. Only those of live cells mean anything.
    NineStates states;
  };

  // How the parts stand in a crowd.
  struct Meeting {
    int parts = 0;
    uint32_t cells_of[9];  // For each part, the bits of its cells.
  };

  // Keys are measured from the first cell, so that their coordinates fit in 32 bits.
  uint64_t key_at(Point cell) const { return key_of(cell.x - cells_[0].x, cell.y - cells_[0].y); }

  // Makes a change. That sets or clears one bit in the neighbourhood of each site that sees it.
  void make(Change change) {
    meter_.spend(kWorkOfChange);
    const uint32_t live_bit = change.state != 0 ? 1 : 0;
    each_bit(neighbourhoods_.cells_that_matter, [&](int bit) {
      const uint64_t key = change.key - offset_of(bit);
      Site& site = loan_.entry_of(sites_, key);
      site.neighbourhood = (site.neighbourhood & ~(1u << bit)) | (live_bit << bit);
      if (bit == Circuit::kCentre) {
        site.label = change.label;
        site.state = change.state;
      }
      if (!site.is_due) due_.push_back(key);
      site.is_due = true;
    });
  }

  // The next state of a crowd's site, if only some of its cells were there. `some` has their bits.
  uint8_t next_state(const Crowd& crowd, uint32_t some) {
    if (!rule_.has_states()) return rule_.lives(some);
    meter_.spend(kWorkOfNextState * rule_.slowness());
    NineStates states{};
    each_bit(some, [&](int bit) { states[bit] = crowd.states[bit]; });
    return next_state_of(static_cast<const StateRule&>(rule_.circuit()), states);
  }

  // If the site is alive or will be, this joins its crowd and lists any change. If it stays dead,
  // this keeps the crowd for later wherever one part may be suppressing another's birth.
  void examine(uint64_t key) {
    Site& site = loan_.entry_of(sites_, key);
    site.is_due = false;
    if (!neighbourhoods_.may_matter[site.neighbourhood]) return;
    meter_.spend(1);
    Crowd crowd{site.neighbourhood, {}, {}};
    each_bit(crowd.neighbourhood, [&](int bit) {
      const Site& neighbour = *sites_.find(key + offset_of(bit));
      crowd.labels[bit] = neighbour.label;
      crowd.states[bit] = neighbour.state;
    });
    const uint8_t next = next_state(crowd, crowd.neighbourhood);
    if (site.state != 0 || next != 0) {
      const uint32_t label = join(crowd);
      if (next != site.state) changes_.push_back({key, label, next});
    } else if (meeting_in(crowd).parts > 1) {
      // A vector that grows needs both its old room and twice as much new room.
      if (crowds_.size() == crowds_.capacity())
        crowds_loan_.raise_to(3 * crowds_.size() * sizeof crowd);
      crowds_.push_back(crowd);
    }
  }

  // Joins all of a crowd into one part, and returns its label.
  uint32_t join(const Crowd& crowd) {
    uint32_t label = crowd.labels[std::countr_zero(crowd.neighbourhood)];
    each_bit(crowd.neighbourhood, [&](int bit) { label = sets_.join(label, crowd.labels[bit]); });
    return label;
  }

  Meeting meeting_in(const Crowd& crowd) {
    Meeting meeting;
    uint32_t rest = crowd.neighbourhood;
    while (rest) {
      const uint32_t part = sets_.find(crowd.labels[std::countr_zero(rest)]);
      uint32_t cells_of_part = 0;
      each_bit(rest, [&](int bit) {
        if (sets_.find(crowd.labels[bit]) == part) cells_of_part |= 1u << bit;
      });
      meeting.cells_of[meeting.parts++] = cells_of_part;
      rest -= cells_of_part;
    }
    return meeting;
  }

  // Whether the cells of some part would give birth at a crowd's site, if they were alone.
  bool would_one_give_birth(const Crowd& crowd, const Meeting& meeting) {
    return std::any_of(meeting.cells_of, meeting.cells_of + meeting.parts,
                       [&](uint32_t cells) { return next_state(crowd, cells) != 0; });
  }

  const PointSpan cells_;
  const Rule& rule_;
  const Neighbourhoods& neighbourhoods_;
  Meter& meter_;
  Loan loan_;
  Loan crowds_loan_;
  Sets sets_;
  FlatMap<uint64_t, Site> sites_;
  std::vector<uint64_t> due_;  // The sites whose neighbourhoods have changed.
  std::vector<Change> changes_;

  // The crowds in which a birth may have been suppressed. Each has cells of several parts, and its
  // site stayed dead, though some of those cells alone might have given birth.
  std::vector<Crowd> crowds_;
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
                                 Meter& meter) {
  LabelledLife life(cells, rule, neighbourhoods, meter);
  if (cycle) {
    if (!life.run_through(*cycle, most_changes)) return std::nullopt;
  } else {
    life.examine_due_sites();
  }
  life.join_suppressing_parts();
  return life.division();
}

}  // namespace hashlife
