#include "ash/parts.hpp"

namespace hashlife {
namespace {

constexpr uint64_t kWorkOfChange = 8;

constexpr uint32_t kCentre = 1 << Circuit::kCentre;

// From a site's key to that of the cell which has this bit in its state.
uint64_t offset_of(int bit) {
  return uint64_t(int64_t{1 - bit / 3} * (int64_t{1} << 32) + 1 - bit % 3);
}

// A plain Life in which every live cell carries the number of a first cell that it descends from.
// A *site* is the middle of a neighbourhood, and is looked at only when that has changed.
class Descent {
 public:
  Descent(const Neighbourhoods& rule, Meter& meter)
      : rule_(rule), meter_(meter), loan_(meter.store), crowds_loan_(meter.store) {}

  std::optional<Division> divide(PointSpan cells, std::optional<Cycle> cycle, size_t most_changes) {
    const auto key = [&](Point cell) { return key_of(cell.x - cells[0].x, cell.y - cells[0].y); };
    const uint32_t count = uint32_t(cells.size());
    sets_.reset(count);
    for (uint32_t i = 0; i < count; ++i) toggle({key(cells[i]), i});
    size_t change_count = 0;
    for (int64_t age = 0; age < (cycle ? cycle->period : 1); ++age) {
      changes_.clear();
      for (const uint64_t site : due_) examine(site);
      due_.clear();
      if (!cycle) break;
      if ((change_count += changes_.size()) > most_changes) return std::nullopt;
      for (const Change& change : changes_) toggle(change);
    }
    if (cycle)
      for (uint32_t i = 0; i < count; ++i)
        sets_.join(i, sites_.find(key(cells[i] + Point{cycle->dx, cycle->dy}))->label);
    join_those_in_need();

    Division division;
    for (uint32_t i = 0; i < count; ++i) division.labels.push_back(sets_.find(i));
    division.renumber(count);
    return division;
  }

 private:
  struct Site {
    uint32_t label;
    uint16_t state;
    bool is_due;
  };
  struct Change {
    uint64_t key;
    uint32_t label;
  };

  // The live cells round a dead site that stays dead, though some of them alone would give birth.
  struct Crowd {
    uint32_t state, labels[9];
  };

  void toggle(Change change) {
    meter_.spend(kWorkOfChange);
    each_bit(rule_.cells_that_matter, [&](int bit) {
      const uint64_t key = change.key - offset_of(bit);
      Site& site = loan_.entry_of(sites_, key);
      site.state ^= 1 << bit;
      if (bit == Circuit::kCentre) site.label = change.label;
      if (!std::exchange(site.is_due, true)) due_.push_back(key);
    });
  }

  void examine(uint64_t key) {
    Site& site = loan_.entry_of(sites_, key);
    site.is_due = false;
    const bool is_alive = site.state & kCentre, lives = rule_.lives[site.state];
    if (!is_alive && !lives && !rule_.some_give_birth[site.state]) return;
    meter_.spend(1);
    Crowd crowd{site.state, {}};
    each_bit(crowd.state,
             [&](int bit) { crowd.labels[bit] = sites_.find(key + offset_of(bit))->label; });
    if (is_alive || lives) {
      const uint32_t label = join(crowd);
      if (is_alive != lives) changes_.push_back({key, label});
    } else if (parts_if_in_need(crowd) >= 0) {
      if (crowds_.size() == crowds_.capacity())
        crowds_loan_.raise_to(3 * crowds_.size() * sizeof crowd);
      crowds_.push_back(crowd);
    }
  }

  uint32_t join(const Crowd& crowd) {
    uint32_t label = crowd.labels[std::countr_zero(crowd.state)];
    each_bit(crowd.state, [&](int bit) { label = sets_.join(label, crowd.labels[bit]); });
    return label;
  }

  // How many parts meet in the crowd, if one of them alone would give birth, and otherwise 0. It is
  // -1 if they are all one already.
  int parts_if_in_need(const Crowd& crowd) {
    int parts = 0;
    bool is_in_need = false;
    for (uint32_t rest = crowd.state; rest; ++parts) {
      const uint32_t part = sets_.find(crowd.labels[std::countr_zero(rest)]);
      uint32_t share = 0;
      each_bit(rest,
               [&](int bit) { share |= uint32_t{sets_.find(crowd.labels[bit]) == part} << bit; });
      is_in_need |= rule_.lives[share], rest -= share;
    }
    return parts == 1 ? -1 : is_in_need ? parts : 0;
  }

  // Where just two parts meet there is no choice of whom to join, so the least crowded go first.
  void join_those_in_need() {
    for (std::vector<int> parts;;) {
      meter_.spend(2 * crowds_.size());
      parts.clear();
      int fewest = 0;
      for (const Crowd& crowd : crowds_)
        if (const int met = parts.emplace_back(parts_if_in_need(crowd)); met > 0)
          fewest = fewest ? std::min(fewest, met) : met;
      if (!fewest) return;
      for (size_t i = 0; i < crowds_.size(); ++i)
        if (parts[i] == fewest) join(crowds_[i]);
    }
  }

  const Neighbourhoods& rule_;
  Meter& meter_;
  Loan loan_, crowds_loan_;
  Sets sets_;
  FlatMap<uint64_t, Site> sites_;
  std::vector<uint64_t> due_;
  std::vector<Change> changes_;
  std::vector<Crowd> crowds_;
};

}  // namespace

Neighbourhoods::Neighbourhoods(const Rule& rule) : cells_that_matter(kCentre) {
  for (uint32_t state = 0; state < kNeighbourhoods; ++state) {
    lives[state] = rule.lives(state);
    for (uint32_t rest = state; rest; rest &= rest - 1) {
      const uint32_t fewer = state ^ (rest & -rest);
      if (lives[state] != lives[fewer]) cells_that_matter |= state ^ fewer;
      some_give_birth[state] |= lives[fewer] | some_give_birth[fewer];
    }
  }
}

std::optional<Division> parts_of(PointSpan cells, std::optional<Cycle> cycle, size_t most_changes,
                                 const Neighbourhoods& rule, Meter& meter) {
  return Descent(rule, meter).divide(cells, cycle, most_changes);
}

}  // namespace hashlife
