#include "ash/ash.hpp"

#include <map>

namespace hashlife {
namespace {

// A pattern that has more cells than this, and than a multiple of those it began with, grows.
constexpr size_t kMostCells = 50'000, kMostGrowth = 8;

constexpr int64_t kLeastWindow = 4, kWidestWindow = 4096;

// From this window up, a failure is followed by another try that keeps the marks of the first.
constexpr int64_t kLeastWindowWithPast = 64;

// After so many failures, a pattern is left alone for a share of its age each time.
constexpr uint64_t kEagerTries = 4;
constexpr int64_t kAgesPerPause = 16;

// Guesses when a pattern has settled. Its *heat* is the number of cells that differ from four
// generations before, which costs next to nothing to count. That of ash repeats, and that of chaos
// hardly ever does for three samples running.
class HeatWatch {
 public:
  static constexpr int kAdvances = 3, kGenerations = kAdvances * Plane::kMostGenerations;

  bool recurs(int64_t heat) {
    samples_ = samples_ << 21 ^ uint64_t(heat);
    const uint64_t hash = hash_of(samples_ << 1);
    const uint32_t mark = uint32_t(hash >> 32) | 1;
    return (std::exchange(seen_[hash % std::size(seen_)], mark) == mark) | !heat;
  }

 private:
  uint64_t samples_ = 0;
  uint32_t seen_[1024] = {};
};

// Tells whether the population of the later half of a run reached clearly above that of the
// earlier.
class PopulationWatch {
 public:
  bool is_due(uint64_t steps) const { return steps >= due_; }
  void note(int64_t age, size_t population, uint64_t steps) {
    samples_.emplace_back(age, population);
    due_ = steps + steps / 8;
  }
  bool is_rising(int64_t last_age) const {
    size_t peaks[2] = {};
    for (const auto& [age, population] : samples_)
      peaks[2 * age > last_age] = std::max(peaks[2 * age > last_age], population);
    return peaks[0] && 4 * peaks[1] > 5 * peaks[0];
  }

 private:
  uint64_t due_ = 1 << 14;
  std::vector<std::pair<int64_t, size_t>> samples_;
};

}  // namespace

Dissection AshAnalysis::dissect(int64_t window) {
  plane.read(cells);
  if (!plane.sweep(window - 1, kMostMarks)) return Dissection::kTooLarge;
  Division& groups = divided_by_marks(cells);
  groups.gather(cells);
  division = &groups;
  meter_.spend(cells.size());

  bodies.clear();
  std::vector<Cycle> paces;  // For each velocity but rest, the common cycle of the ships.
  for (uint32_t label = 0; label < groups.count; ++label) {
    const PointSpan own = groups.part(label);
    Shape* const shape = shapes.periodic(own, window, SIZE_MAX);
    if (!shape) return Dissection::kNotAsh;
    bodies.push_back({shape, own[0]});
    const Cycle& cycle = shape->cycle;
    if (!cycle.moves()) continue;
    auto pace = std::find_if(paces.begin(), paces.end(),
                             [&](const Cycle& each) { return each.keeps_pace_with(cycle); });
    if (pace == paces.end()) pace = paces.insert(pace, cycle);
    const int64_t laps = cycle.period / std::gcd(cycle.period, pace->period);
    *pace = {laps * pace->period, laps * pace->dx, laps * pace->dy};
    if (pace->period > window) return Dissection::kNotAsh;
  }
  return Dissection::kAsh;
}

Encounters<int64_t> AshAnalysis::encounters() {
  Encounters<int64_t> found;
  if (std::any_of(bodies.begin(), bodies.end(),
                  [](const Body& body) { return body.shape->cycle.moves(); }))
    for (const auto& [shape, place] : bodies)
      found.add(shape->cycle, *shapes.measured(*shape).extent, place.x, place.y);
  return found;
}

std::optional<int64_t> AshAnalysis::next_encounter(Encounters<int64_t>& encounters, int64_t age) {
  const std::optional<int64_t> time = encounters.first(age - ash_age, [&] { meter_.spend(1); });
  return time ? std::optional(ash_age + *time) : time;
}

Fate AshAnalysis::settle(PointSpan start, int64_t last_age, uint64_t most_steps) {
  HeatWatch heat;
  PopulationWatch populations;
  const size_t most_cells = std::max(kMostCells, kMostGrowth * start.size());
  // The steps of shapes are left out, as those depend on what is remembered.
  const uint64_t steps_before = plane.steps();
  uint64_t failures = 0, other_steps = 0;
  int64_t age = 0, next_try = 0;
  size_t tidy_tiles = 0;

  const auto is_proved = [&](int64_t window) {
    ash_age = age, checked_age = age + window, age += window - 1;
    const bool is_ash = dissect(window) == Dissection::kAsh;
    other_steps += 4 * cells.size() + 1;
    if (!is_ash) return false;
    Encounters<int64_t> all = encounters();
    const std::optional<int64_t> encounter = next_encounter(all, ash_age);
    next_try = encounter.value_or(0);
    return !encounter;
  };

  plane.load(start);
  while ((age += HeatWatch::kGenerations) <= last_age) {
    for (int i = 1; i < HeatWatch::kAdvances; ++i) plane.advance(Plane::kMostGenerations);
    const auto [born, died] = plane.advance_counting(Plane::kMostGenerations);

    if (heat.recurs(born + died) && age >= next_try) {
      // Wider windows cost more, so each comes half as often as the one before.
      const int widenings = std::min(2 * std::countr_zero(failures + 1), 30);
      const int64_t window = std::min(kLeastWindow << widenings, kWidestWindow);
      const int64_t began = age;
      if (other_steps) plane.clear_marks();  // Only an earlier try can have left any.
      for (int tries = window < kLeastWindowWithPast ? 1 : 2; tries && next_try <= began; --tries)
        if (age + window <= last_age && is_proved(window)) return Fate::kSettles;
      if (next_try <= began && ++failures > kEagerTries) next_try = age + age / kAgesPerPause;
    }

    const uint64_t steps = plane.steps() - steps_before + other_steps + uint64_t(age) / 2;
    if (!populations.is_due(steps)) continue;
    const size_t population = plane.population();
    populations.note(age, population, steps);
    if (population > most_cells) return Fate::kGrows;
    if (steps > most_steps) break;
    if (plane.tile_count() > 2 * tidy_tiles + 1024) {
      // This drops the empty tiles that ships have left behind.
      plane.read(cells);
      plane.load(cells);
      tidy_tiles = plane.tile_count();
    }
  }
  return populations.is_rising(age) ? Fate::kGrows : Fate::kUnknown;
}

int64_t AshAnalysis::settling_age(PointSpan start) {
  for (int64_t back = 8 * HeatWatch::kGenerations;; back *= 4) {
    const int64_t from = std::max<int64_t>(ash_age - back, 0);
    if (const std::optional<int64_t> age = last_mismatch(start, from)) return *age + 1;
    if (!from) return 0;
  }
}

// A match carries on to the next generation, except during an encounter.
std::optional<int64_t> AshAnalysis::last_mismatch(PointSpan start, int64_t from) {
  Encounters<int64_t> all = encounters();
  plane.load(start);
  plane.run(from);
  size_t population = plane.population();
  std::optional<int64_t> last;
  for (int64_t age = from, due = from; due < ash_age; ++age) {
    if (age == due) {
      const bool is_match = matches(age, population);
      due = 1 + (is_match ? next_encounter(all, age).value_or(ash_age) : *(last = age));
    }
    const auto [born, died] = plane.advance_counting(1);
    population += born - died;
  }
  return last;
}

// Whether the plane holds exactly the bodies, each run back as if it had always been alone.
bool AshAnalysis::matches(int64_t age, size_t population) {
  const int64_t time = age - ash_age;
  size_t expected_population = 0;
  for (const Body& body : bodies) {
    const int64_t period = body.shape->cycle.period;
    expected_population +=
        shapes.measured(*body.shape).populations[(time % period + period) % period];
  }
  meter_.spend(bodies.size() / 4);
  if (expected_population != population) return false;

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
