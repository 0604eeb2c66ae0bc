// A pattern taken apart into periodic bodies, and a small one run until that can be done.
//
// Two cells are *within reach* if they are at most 2 apart in both x and y. Bodies whose cells are
// never within reach of each other share no neighbourhood, so the whole evolves as the union of its
// bodies. `dissect` shows that bodies of one velocity stay out of reach. For those of different
// velocities, `Encounters` finds the first time at which they might not.
//
// A *window* is the number of generations for which the cells are watched, which is also the
// longest period that is sought. The cells are run on a `Plane`, which *marks* every cell that is
// alive at some time in the window.
#pragma once

#include "ash/clusters.hpp"
#include "ash/departures.hpp"
#include "ash/shapes.hpp"

namespace hashlife {

// kTooLarge means that there were more than kMostMarks marks.
enum class Dissection { kAsh, kNotAsh, kTooLarge };

// kSettles is proved, but kGrows is only judged from the population.
enum class Fate { kSettles, kGrows, kUnknown };

class AshAnalysis {
 public:
  // The most cells that may be alive at some time in a window.
  static constexpr size_t kMostMarks = 500'000;

  // `rule` is the memo's own, in a form that can be stepped (step/table_memory.hpp).
  AshAnalysis(ShapeMemo& memo, const Rule& rule, const VectorPath& path, Meter& meter)
      : shapes(memo, rule, path, meter), plane(rule, path, meter), meter_(meter) {}

  Shapes shapes;
  Plane plane;

  // What the last dissection found.
  Points cells;
  const Division* division = nullptr;  // For each of those cells, the number of its body.
  std::vector<Body> bodies;

  // Divides cells into parts. Two are in one part if a chain of marks joins them, with each mark
  // within reach of the next.
  Division& divided_by_marks(PointSpan some) {
    plane.read_marks(envelope_);
    return clusters_.divide(some, envelope_, kWithinReach, meter_);
  }

  // Divides the plane's cells into bodies, and returns kAsh if each repeats within `window`.
  // Bodies are the parts that stay out of each other's reach for the whole window. That covers
  // every phase of a stationary body, and every relative phase of ships whose common period fits
  // the window, so bodies of one velocity stay out of reach for ever.
  //
  // The plane may have marks from earlier generations. Those can only join parts, and they serve to
  // tie a dying spark to the ship that left it. The plane ends in the last generation of the
  // window, unless the answer is kTooLarge.
  Dissection dissect(int64_t window);

  // Runs cells until they are proved to be bodies that never meet, with no generation after
  // `last_age` looked at. It also gives up after about `most_steps` of work, which is counted in
  // steps of one of the plane's tiles. How far it goes depends on nothing but its arguments.
  Fate settle(PointSpan start, int64_t last_age, uint64_t most_steps);

  // What a successful `settle` found.
  int64_t ash_age = 0;      // The generation that `cells` and `bodies` are of.
  int64_t checked_age = 0;  // The last generation that the proof rests on.

  // The first age from which the pattern consists of nothing but its bodies, for ever. This must
  // follow a successful `settle` of the same cells.
  int64_t settling_age(PointSpan start);

 private:
  struct Run;

  // The pattern at one age of a run: what was on the plane, and the ships that were aside.
  struct Moment {
    int64_t age;
    Plane::Snapshot snapshot;
    std::vector<Body> ships;
  };
  static constexpr size_t kMomentsKept = 8;

  Fate run_until_proved(Run& run, size_t most_cells, uint64_t most_steps);
  void review(Run& run);
  bool seek_proof(Run& run);
  bool is_proved(Run& run, int64_t window);
  Encounters<int64_t> encounters();
  std::optional<int64_t> next_encounter(Encounters<int64_t>& encounters, int64_t age);
  std::optional<int64_t> last_mismatch(int64_t from);
  size_t population_of_bodies(int64_t age);
  bool matches(int64_t age, size_t population);

  Meter& meter_;
  Departures departures_{plane, shapes};

  // The moments of the last run's latest reviews. Review n has the place n % kMomentsKept.
  Moment moments_[kMomentsKept];
  size_t review_count_ = 0;

  Clusters clusters_;
  Segments envelope_;  // This is only room to read the plane's marks into.
};

}  // namespace hashlife
