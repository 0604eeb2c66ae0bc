// A pattern is run until it seems settled, and then there is a *try* at a proof. A try watches it
// for one window, and *marks* each cell that is alive in that time. The marks divide the cells into
// groups that stay out of each other's reach. The try is a *failure* unless the groups all repeat
// within the window. If they do, they are bodies, and it remains to show that no two ever meet.
//
// The plane is run in *laps* of a few generations, and ships that are far from all else are set
// aside meanwhile (ash/departures.hpp).
//
// Work is counted here in *steps*, each of which is one step of one of the plane's tiles.
#include "ash/ash.hpp"

#include <map>

namespace hashlife {
namespace {

// A pattern is taken to grow once it has more than kMostCells cells, and also more than kMostGrowth
// times as many as it began with.
constexpr size_t kMostCells = 50'000;
constexpr size_t kMostGrowth = 8;

// From this window up, a failure is followed by another try that keeps the marks of the first.
// Those marks tie a dying spark to the ship that left it.
constexpr int64_t kLeastWindowWithPast = 64;

// After kEagerTries failures, each further one is followed by a pause of a sixteenth of the age.
constexpr uint64_t kEagerTries = 4;
constexpr int64_t kAgesPerPause = 16;

// Beyond the stepping of the plane, a try is reckoned to cost this many steps for each cell.
constexpr size_t kProofStepsPerCell = 4;

// The plane is rid of its empty tiles once it has this many more than twice what it last kept.
constexpr size_t kSpareTiles = 1024;

// A plane with more tiles than this gets no reviews (ash/departures.hpp), as a review visits even
// the tiles that sleep. Visiting kTilesPerStep of them costs about a step.
constexpr size_t kMostReviewedTiles = 512;
constexpr size_t kTilesPerStep = 4;

// The kernel's one schedule of windows: 4, 16, 4, 64, 4, 16, 4, 256 and so on. Wider windows cost
// more, so each comes half as often as the one before. Python has a schedule of its own, for
// patterns of any size. This one must stay apart from it, as a soup never returns to Python.
int64_t window_after(uint64_t failures) {
  constexpr int64_t kLeastWindow = 4;
  constexpr int kMostWidenings = 5;  // They lead to a window of 4,096.
  const int widenings = std::min(std::countr_zero(failures + 1), kMostWidenings);
  return kLeastWindow << (2 * widenings);
}

// Guesses when a pattern has settled, and so when a proof is worth trying. Its *heat* is the number
// of cells that differ from four generations before, which costs next to nothing to count. It is
// sampled after each lap. The heat of ash repeats, and that of chaos hardly ever does for three
// samples running.
class HeatWatch {
 public:
  // Notes a sample. Returns whether it is zero, or the last three have been seen in a row before.
  bool recurs(int64_t heat) {
    latest_ = (latest_ << kBitsPerSample) ^ uint64_t(heat);
    // Three samples fill 63 bits. The shift drops the one bit that is left of a fourth.
    const uint64_t hash = hash_of(latest_ << 1);
    const uint32_t fingerprint = uint32_t(hash >> 32) | 1;  // It is never 0, as an unused slot is.
    uint32_t& slot = fingerprints_[hash % std::size(fingerprints_)];
    const bool was_seen = slot == fingerprint;
    slot = fingerprint;
    return was_seen || heat == 0;
  }

 private:
  static constexpr int kBitsPerSample = 21;

  uint64_t latest_ = 0;  // The latest samples, side by side.
  uint32_t fingerprints_[1024] = {};
};

// Samples the population ever more seldom, to judge whether a run that never settled was growing.
class PopulationWatch {
 public:
  bool is_due(uint64_t steps) const { return steps >= due_; }

  void note(int64_t age, size_t population, uint64_t steps) {
    samples_.push_back({age, population});
    due_ = steps + steps / 8;
  }

  // Whether the peak of the run's later half was more than a quarter above that of the earlier.
  bool is_rising(int64_t last_age) const {
    size_t early_peak = 0;
    size_t late_peak = 0;
    for (const auto [age, population] : samples_) {
      size_t& peak = 2 * age > last_age ? late_peak : early_peak;
      peak = std::max(peak, population);
    }
    return early_peak > 0 && 4 * late_peak > 5 * early_peak;
  }

 private:
  struct Sample {
    int64_t age;
    size_t population;
  };

  uint64_t due_ = 1 << 14;  // The count of steps at which the next sample is due.
  std::vector<Sample> samples_;
};

// `common_cycles` has one cycle for each velocity, which all the ships of that velocity share. This
// lengthens that cycle to fit another ship, and returns its new period.
int64_t add_to_common_cycles(std::vector<Cycle>& common_cycles, const Cycle& ship) {
  auto common = std::find_if(common_cycles.begin(), common_cycles.end(),
                             [&](const Cycle& each) { return each.has_velocity_of(ship); });
  if (common == common_cycles.end()) common = common_cycles.insert(common, ship);
  const int64_t laps = ship.period / std::gcd(ship.period, common->period);
  *common = {laps * common->period, laps * common->dx, laps * common->dy};
  return common->period;
}

}  // namespace

// How far `settle` has come with one pattern.
struct AshAnalysis::Run {
  const int64_t last_age;
  int64_t age = 0;       // The generation that the plane holds.
  int64_t next_try = 0;  // No proof is sought before this age.
  uint64_t failures = 0;
  uint64_t proof_steps = 0;  // What the tries at a proof have cost, apart from stepping the plane.
  uint64_t review_steps = 0;
};

Dissection AshAnalysis::dissect(int64_t window) {
  plane.read(cells);
  if (!plane.mark_envelope(window - 1, kMostMarks)) return Dissection::kTooLarge;
  Division& groups = divided_by_marks(cells);
  groups.gather(cells);
  division = &groups;
  meter_.spend(cells.size());

  bodies.clear();
  std::vector<Cycle> common_cycles;
  for (uint32_t label = 0; label < groups.count; ++label) {
    const PointSpan own = groups.part(label);
    Shape* const shape = shapes.periodic(own, window, SIZE_MAX);
    if (!shape) return Dissection::kNotAsh;
    bodies.push_back({shape, own[0]});
    if (shape->cycle.moves() && add_to_common_cycles(common_cycles, shape->cycle) > window)
      return Dissection::kNotAsh;
  }
  return Dissection::kAsh;
}

// The bodies, ready to be asked when two may meet. None is added if there is no ship to meet them.
Encounters<int64_t> AshAnalysis::encounters() {
  Encounters<int64_t> found;
  const auto is_ship = [](const Body& body) { return body.shape->cycle.moves(); };
  if (std::none_of(bodies.begin(), bodies.end(), is_ship)) return found;
  for (const auto& [shape, place] : bodies)
    found.add(shape->cycle, *shapes.measured(*shape).extent, place.x, place.y);
  return found;
}

// The first age, from `age` on, at which two of the bodies may be within reach.
std::optional<int64_t> AshAnalysis::next_encounter(Encounters<int64_t>& encounters, int64_t age) {
  const std::optional<int64_t> time = encounters.first(age - ash_age, [&] { meter_.spend(1); });
  if (!time) return std::nullopt;
  return ash_age + *time;
}

// Makes one try, and returns whether the plane is ash whose bodies never meet. If it is ash but two
// bodies may yet meet, the next try is put off until that age.
bool AshAnalysis::is_proved(Run& run, int64_t window) {
  ash_age = run.age;
  checked_age = run.age + window;
  // The plane itself says how far it has gone, as `dissect` stops short if there are too many
  // marks.
  const int64_t generations_before = plane.generations();
  const bool is_ash = dissect(window) == Dissection::kAsh;
  run.age += plane.generations() - generations_before;
  run.proof_steps += kProofStepsPerCell * cells.size() + 1;
  if (!is_ash) return false;
  Encounters<int64_t> all = encounters();
  const std::optional<int64_t> encounter = next_encounter(all, ash_age);
  run.next_try = encounter.value_or(0);
  return !encounter;
}

// Tries the next window of the schedule, and returns whether that proves the pattern settled.
bool AshAnalysis::seek_proof(Run& run) {
  const int64_t window = window_after(run.failures);
  const int64_t began = run.age;
  departures_.recall_all();
  if (run.proof_steps > 0) plane.clear_marks();  // Only an earlier try can have left any.
  const int tries = window < kLeastWindowWithPast ? 1 : 2;
  for (int i = 0; i < tries && run.age + window <= run.last_age; ++i) {
    if (is_proved(run, window)) return true;
    const bool awaits_encounter = run.next_try > began;
    if (awaits_encounter) return false;  // The window was wide enough, so this is no failure.
  }
  ++run.failures;
  if (run.failures > kEagerTries) run.next_try = run.age + run.age / kAgesPerPause;
  return false;
}

// Keeps this moment for `settling_age`, and reviews which ships are set aside.
void AshAnalysis::review(Run& run) {
  if (plane.tile_count() > kMostReviewedTiles) {
    departures_.recall_all();
    // The moments that are kept would soon be too old to be worth starting from.
    review_count_ = 0;
    return;
  }
  Moment& moment = moments_[review_count_++ % kMomentsKept];
  moment.age = run.age;
  moment.ships = departures_.ships();
  plane.take(moment.snapshot);
  departures_.review(moment.snapshot);
  const uint64_t steps = plane.tile_count() / kTilesPerStep;
  run.review_steps += steps;
  meter_.spend(steps);
}

Fate AshAnalysis::settle(PointSpan start, int64_t last_age, uint64_t most_steps) {
  Run run{last_age};
  review_count_ = 0;
  plane.load(start);
  const size_t most_cells = std::max(kMostCells, kMostGrowth * start.size());
  const Fate fate = run_until_proved(run, most_cells, most_steps);
  departures_.recall_all();
  return fate;
}

Fate AshAnalysis::run_until_proved(Run& run, size_t most_cells, uint64_t most_steps) {
  constexpr int kAdvancesPerLap = Departures::kLap / Plane::kMostGenerations;
  HeatWatch heat;
  PopulationWatch populations;
  const uint64_t steps_before = plane.steps();
  size_t tiles_when_tidied = 0;

  for (uint64_t laps = 1;; ++laps) {
    run.age += Departures::kLap;
    if (run.age > run.last_age) break;
    for (int i = 1; i < kAdvancesPerLap; ++i) plane.advance(Plane::kMostGenerations);
    const auto [born, died] = plane.advance_counting(Plane::kMostGenerations);
    departures_.move_by_a_lap();
    const bool seems_settled = heat.recurs(born + died + departures_.heat());
    if (seems_settled && run.age >= run.next_try && seek_proof(run)) return Fate::kSettles;
    if (laps % Departures::kLapsPerReview == 0) review(run);

    // Each generation adds half a step, so that the count rises even while no tile needs stepping.
    // The steps that `shapes` has made are left out, as their number depends on what is remembered.
    const uint64_t steps =
        plane.steps() - steps_before + run.proof_steps + run.review_steps + uint64_t(run.age) / 2;
    if (!populations.is_due(steps)) continue;
    const size_t population = plane.population() + departures_.population();
    populations.note(run.age, population, steps);
    if (population > most_cells) return Fate::kGrows;
    if (steps > most_steps) break;
    if (plane.tile_count() > 2 * tiles_when_tidied + kSpareTiles) {
      // This drops the empty tiles that ships have left behind.
      plane.read(cells);
      plane.load(cells);
      tiles_when_tidied = plane.tile_count();
    }
  }
  return populations.is_rising(run.age) ? Fate::kGrows : Fate::kUnknown;
}

// The settling age is usually just before `ash_age`. So the search begins from the latest moment
// that has the wrong population to be the bodies. If there is none, it runs the pattern again from
// the start, to ages that are ever further back.
int64_t AshAnalysis::settling_age(PointSpan start) {
  for (size_t back = 1; back <= std::min(review_count_, kMomentsKept); ++back) {
    const Moment& moment = moments_[(review_count_ - back) % kMomentsKept];
    size_t population = 0;
    for (const Plane::Snapshot::Tile& tile : moment.snapshot.tiles) population += tile.population();
    for (const Body& ship : moment.ships) population += ship.shape->cells.size();
    if (population == population_of_bodies(moment.age)) continue;

    cells.clear();
    for (size_t tile = 0; tile < moment.snapshot.tiles.size(); ++tile)
      plane.add_cells_of(moment.snapshot, tile, cells);
    for (const auto& [shape, place] : moment.ships)
      for (const Point cell : shape->cells) cells.push_back(cell + place);
    plane.load(cells);
    return last_mismatch(moment.age).value() + 1;
  }
  for (int64_t back = 8 * Departures::kLap;; back *= 4) {
    const int64_t from = std::max<int64_t>(ash_age - back, 0);
    plane.load(start);
    plane.run(from);
    if (const std::optional<int64_t> age = last_mismatch(from)) return *age + 1;
    if (from == 0) return 0;
  }
}

// The last age at which the pattern is not just its bodies, from the age that the plane holds. Once
// it matches them, it does so until two of them come within reach, so the next check is just after
// that.
std::optional<int64_t> AshAnalysis::last_mismatch(int64_t from) {
  Encounters<int64_t> all = encounters();
  size_t population = plane.population();
  std::optional<int64_t> last;
  int64_t next_check = from;
  for (int64_t age = from; next_check < ash_age; ++age) {
    if (age == next_check) {
      if (matches(age, population)) {
        next_check = next_encounter(all, age).value_or(ash_age) + 1;
      } else {
        last = age;
        next_check = age + 1;
      }
    }
    const auto [born, died] = plane.advance_counting(1);
    population += born - died;
  }
  return last;
}

size_t AshAnalysis::population_of_bodies(int64_t age) {
  const int64_t time = age - ash_age;
  size_t population = 0;
  for (const Body& body : bodies) {
    const int64_t period = body.shape->cycle.period;
    const int64_t phase = time - floor_divided(time, period) * period;  // The time may be negative.
    population += shapes.measured(*body.shape).populations[phase];
  }
  meter_.spend(bodies.size() / 4);
  return population;
}

// Whether the plane holds exactly the bodies, each run back as if it had always been alone.
bool AshAnalysis::matches(int64_t age, size_t population) {
  if (population != population_of_bodies(age)) return false;
  const int64_t time = age - ash_age;

  std::map<const Shape*, Points> phases;
  Points expected;
  for (const auto& [shape, place] : bodies) {
    Points& phase = phases[shape];
    if (phase.empty()) shapes.phase_of(*shape, time, phase);
    for (const Point cell : phase) expected.push_back(cell + place);
  }
  std::sort(expected.begin(), expected.end());
  plane.read(cells);
  return cells == expected;
}

}  // namespace hashlife
