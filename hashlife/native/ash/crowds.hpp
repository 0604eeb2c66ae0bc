// The parts that some cells have been found to be in, and the crowds that may yet join them.
//
// Every live cell has a *label*: the number of a starting cell that it descends from. Labels are
// joined into sets as their cells act together, and each set is a part. A *site* is a place on the
// plane, alive or dead, and its *crowd* is the live cells of its neighbourhood.
#pragma once

#include "ash/clusters.hpp"
#include "leaf/small_states.hpp"

namespace hashlife {

struct Crowd {
  uint32_t neighbourhood;  // A bit for each live cell. From bit 8 down: NW N NE W centre E SW S SE.
  uint32_t labels[9];      // By bit of the neighbourhood. Only those of live cells mean anything.
  NineStates states;
};

class Partition {
 public:
  // Each of `count` labels begins as a part of its own.
  Partition(size_t count, const Rule& rule, Meter& meter);

  bool is_one_part() const { return part_count_ <= 1; }

  // The label that stands for all of a part, until that is next joined to another.
  uint32_t part_of(uint32_t label) { return sets_.find(label); }

  void join(uint32_t label, uint32_t other);

  // Joins a crowd if its site is alive or will be, or if one of its parts suppresses the birth that
  // another would cause there. If that cannot be told yet, the crowd is kept for `finished`.
  void examine(const Crowd& crowd);

  // One part may suppress a birth that another would cause if it were alone. This joins parts until
  // that happens nowhere, and then gives the part of each label.
  Division finished();

 private:
  // How the parts stand in a crowd.
  struct Meeting {
    int parts = 0;
    uint32_t cells_of[9];  // For each part, the bits of its cells.
  };

  void join(const Crowd& crowd);
  void keep(const Crowd& crowd);
  void join_suppressing_parts();
  Meeting meeting_in(const Crowd& crowd);
  uint8_t next_state(const Crowd& crowd, uint32_t some);
  bool would_one_give_birth(const Crowd& crowd, const Meeting& meeting);

  const size_t label_count_;
  const Rule& rule_;
  Meter& meter_;
  Loan loan_;
  Sets sets_;
  size_t part_count_;

  // The crowds in which a birth may have been suppressed. Each had cells of over two parts, and its
  // site stayed dead, though some of those cells alone might have given birth.
  std::vector<Crowd> crowds_;
};

}  // namespace hashlife
