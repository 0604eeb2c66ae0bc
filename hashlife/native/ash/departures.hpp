// Ships that are far from all else, and so need not be stepped. In Life, stepping the escaping
// gliders would be about two fifths of a soup's work.
//
// Such a ship is *set aside*: it is taken off the plane, and only its place is kept up to date.
// That changes no cell's future, as long as nothing comes within reach of it. A *review* makes sure
// of that for the generations until the next review, by supposing that everything on the plane
// spreads at the speed of light. If that could bring anything within reach of a ship, the ship is
// *recalled*, which puts it back on the plane.
#pragma once

#include "ash/shapes.hpp"

namespace hashlife {

class Departures {
 public:
  // The plane must be advanced by *laps* of this many generations. Only a ship whose period divides
  // it is set aside, so each is in the same phase after every lap.
  static constexpr int kLap = 3 * Plane::kMostGenerations;

  // While any ship is aside, there must be a review after every so many laps.
  static constexpr int kLapsPerReview = 2;

  Departures(Plane& plane, Shapes& shapes) : plane_(plane), shapes_(shapes) {}

  // The ships that are aside.
  const std::vector<Body>& ships() const { return ships_; }
  size_t population() const;

  // The births and deaths that the ships would add to the count of the plane's longest advance.
  int64_t heat() const;

  void move_by_a_lap();

  // Recalls the ships that may not stay aside, and sets others aside. `now` must be a snapshot of
  // the plane as it stands.
  void review(const Plane::Snapshot& now);

  void recall_all();

 private:
  // A rectangle of cells, with its edges included.
  struct Bounds {
    int64_t left, top, right, bottom;

    bool is_within(int64_t distance, const Bounds& other) const;
    void include(const Bounds& other);
  };

  static Bounds bounds_after(int laps, const Body& ship);
  bool is_safe(const Body& ship, const Bounds* own_tile) const;
  void recall_unsafe_ships();
  void try_to_set_aside(const Plane::Snapshot& now, size_t tile);
  void put_back(const Body& ship);

  Plane& plane_;
  Shapes& shapes_;
  std::vector<Body> ships_;

  // In a review, these cover every cell on the plane. The first are the snapshot's tiles, in order.
  std::vector<Bounds> occupied_;
  Bounds all_occupied_{};

  Points cells_;  // This is only room for the cells of one ship.
};

}  // namespace hashlife
