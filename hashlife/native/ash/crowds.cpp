#include "ash/crowds.hpp"

#include <climits>

namespace hashlife {
namespace {

// What it costs to ask a rule of many states about a neighbourhood, in the meter's steps.
constexpr uint64_t kWorkOfNextState = 6;

}  // namespace

Partition::Partition(size_t count, const Rule& rule, Meter& meter)
    : label_count_(count), rule_(rule), meter_(meter), loan_(meter.store), part_count_(count) {
  sets_.reset(count);
}

void Partition::join(uint32_t label, uint32_t other) {
  if (part_of(label) == part_of(other)) return;
  sets_.join(label, other);
  --part_count_;
}

void Partition::join(const Crowd& crowd) {
  const uint32_t first = crowd.labels[std::countr_zero(crowd.neighbourhood)];
  each_bit(crowd.neighbourhood, [&](int bit) { join(first, crowd.labels[bit]); });
}

void Partition::examine(const Crowd& crowd) {
  const bool is_alive = (crowd.neighbourhood >> Circuit::kCentre) & 1;
  if (is_alive || next_state(crowd, crowd.neighbourhood) != 0) {
    join(crowd);
    return;
  }
  // Later joins either unite two parts or leave them standing just as they do, so their case can be
  // settled now. But among more parts, a later join may end the birth or bring one about.
  const Meeting meeting = meeting_in(crowd);
  if (meeting.parts > 2)
    keep(crowd);
  else if (meeting.parts == 2 && would_one_give_birth(crowd, meeting))
    join(crowd);
}

void Partition::keep(const Crowd& crowd) {
  if (crowds_.size() == crowds_.capacity()) {
    // Crowds whose parts have since been joined give up their room before more is taken.
    meter_.spend(crowds_.size());
    std::erase_if(crowds_, [&](const Crowd& old) { return meeting_in(old).parts == 1; });
    const size_t room = 2 * (crowds_.size() + 1);
    if (room > crowds_.capacity()) {
      loan_.raise_to(2 * room * sizeof crowd);  // The old room is needed until the new is filled.
      crowds_.reserve(room);
    }
  }
  crowds_.push_back(crowd);
}

Division Partition::finished() {
  join_suppressing_parts();
  Division division;
  for (uint32_t label = 0; label < label_count_; ++label) division.labels.push_back(part_of(label));
  division.renumber(label_count_);
  return division;
}

// Where just two parts meet there is no choice of which to join, so the crowds of fewest parts go
// first.
void Partition::join_suppressing_parts() {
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

Partition::Meeting Partition::meeting_in(const Crowd& crowd) {
  Meeting meeting;
  uint32_t rest = crowd.neighbourhood;
  while (rest) {
    const uint32_t part = part_of(crowd.labels[std::countr_zero(rest)]);
    uint32_t cells_of_part = 0;
    each_bit(rest, [&](int bit) {
      if (part_of(crowd.labels[bit]) == part) cells_of_part |= 1u << bit;
    });
    meeting.cells_of[meeting.parts++] = cells_of_part;
    rest -= cells_of_part;
  }
  return meeting;
}

// The next state of a crowd's site, if only some of its cells were there. `some` has their bits.
uint8_t Partition::next_state(const Crowd& crowd, uint32_t some) {
  if (!rule_.has_states()) return rule_.lives(some);
  meter_.spend(kWorkOfNextState * rule_.slowness());
  NineStates states{};
  each_bit(some, [&](int bit) { states[bit] = crowd.states[bit]; });
  return next_state_of(static_cast<const StateRule&>(rule_.circuit()), states);
}

// Whether the cells of some part would give birth at a crowd's site, if they were alone.
bool Partition::would_one_give_birth(const Crowd& crowd, const Meeting& meeting) {
  return std::any_of(meeting.cells_of, meeting.cells_of + meeting.parts,
                     [&](uint32_t cells) { return next_state(crowd, cells) != 0; });
}

}  // namespace hashlife
