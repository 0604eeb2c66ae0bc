#include "ash/parts.hpp"

#include <climits>

namespace hashlife {
namespace {

// What a birth or a death costs, in the meter's steps.
constexpr uint64_t kWorkOfChange = 8;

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

// A plain Life in which every live cell carries a *label*: the number of a starting cell that it
// descends from. Labels are joined into sets as their cells act together, and each set is a part.
//
// A *site* is a place on the plane, alive or dead, together with its neighbourhood. It is examined
// only when it is *due*, which is when that neighbourhood has changed. A *crowd* is the live cells
// of one neighbourhood, with their labels.
class LabelledLife {
 public:
  LabelledLife(PointSpan cells, const Neighbourhoods& rule, Meter& meter)
      : cells_(cells), rule_(rule), meter_(meter), loan_(meter.store), crowds_loan_(meter.store) {
    sets_.reset(cells.size());
    for (uint32_t label = 0; label < cells.size(); ++label) toggle({key_at(cells[label]), label});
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
      for (const Change& change : changes_) toggle(change);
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
        const bool needs_joining = meeting.parts > 1 && meeting.one_would_give_birth;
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
    bool is_due;
  };

  // A birth or a death.
  struct Change {
    uint64_t key;
    uint32_t label;
  };

  struct Crowd {
    uint32_t neighbourhood;
    uint32_t labels[9];  // By bit of the neighbourhood. Only those of live cells mean anything.
  };

  // How the parts stand in a crowd.
  struct Meeting {
    int parts = 0;
    bool one_would_give_birth = false;  // Whether the cells of some part would, if they were alone.
  };

  // Keys are measured from the first cell, so that their coordinates fit in 32 bits.
  uint64_t key_at(Point cell) const { return key_of(cell.x - cells_[0].x, cell.y - cells_[0].y); }

  // Makes a birth or a death. That flips one bit in the neighbourhood of each site that sees it.
  void toggle(Change change) {
    meter_.spend(kWorkOfChange);
    each_bit(rule_.cells_that_matter, [&](int bit) {
      const uint64_t key = change.key - offset_of(bit);
      Site& site = loan_.entry_of(sites_, key);
      site.neighbourhood ^= 1 << bit;
      if (bit == Circuit::kCentre) site.label = change.label;
      if (!site.is_due) due_.push_back(key);
      site.is_due = true;
    });
  }

  // If the site is alive or will be, this joins its crowd and lists any birth or death. If it stays
  // dead, this keeps the crowd for later wherever one part may be suppressing another's birth.
  void examine(uint64_t key) {
    Site& site = loan_.entry_of(sites_, key);
    site.is_due = false;
    const bool is_alive = site.neighbourhood & kCentre;
    const bool will_live = rule_.lives[site.neighbourhood];
    if (!is_alive && !will_live && !rule_.some_give_birth[site.neighbourhood]) return;
    meter_.spend(1);
    Crowd crowd{site.neighbourhood, {}};
    each_bit(crowd.neighbourhood,
             [&](int bit) { crowd.labels[bit] = sites_.find(key + offset_of(bit))->label; });
    if (is_alive || will_live) {
      const uint32_t label = join(crowd);
      if (is_alive != will_live) changes_.push_back({key, label});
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
      ++meeting.parts;
      if (rule_.lives[cells_of_part]) meeting.one_would_give_birth = true;
      rest -= cells_of_part;
    }
    return meeting;
  }

  const PointSpan cells_;
  const Neighbourhoods& rule_;
  Meter& meter_;
  Loan loan_;
  Loan crowds_loan_;
  Sets sets_;
  FlatMap<uint64_t, Site> sites_;
  std::vector<uint64_t> due_;  // The sites whose neighbourhoods have changed.
  std::vector<Change> changes_;

  // The crowds in which a birth may have been suppressed. Each has cells of several parts, and its
  // site stayed dead, though some of those cells alone would have given birth.
  std::vector<Crowd> crowds_;
};

}  // namespace

Neighbourhoods::Neighbourhoods(const Rule& rule) : cells_that_matter(kCentre) {
  // Each neighbourhood is compared with those that have one live cell fewer. They have lower
  // numbers, so their entries are already filled in.
  for (uint32_t cells = 0; cells < kNeighbourhoods; ++cells) {
    lives[cells] = rule.lives(cells);
    each_bit(cells, [&](int bit) {
      const uint32_t fewer = cells - (1u << bit);
      if (lives[cells] != lives[fewer]) cells_that_matter |= 1u << bit;
      if (lives[fewer] || some_give_birth[fewer]) some_give_birth[cells] = true;
    });
  }
}

std::optional<Division> parts_of(PointSpan cells, std::optional<Cycle> cycle, size_t most_changes,
                                 const Neighbourhoods& rule, Meter& meter) {
  LabelledLife life(cells, rule, meter);
  if (cycle) {
    if (!life.run_through(*cycle, most_changes)) return std::nullopt;
  } else {
    life.examine_due_sites();
  }
  life.join_suppressing_parts();
  return life.division();
}

}  // namespace hashlife
