#include "ash/soups.hpp"

#include <unordered_map>
#include <utility>

namespace hashlife {
namespace {

// Lists the live cells of a soup's random patch.
void read_patch(const SoupLayout& layout, const uint8_t* random, Points& patch) {
  patch.resize(size_t(layout.width * layout.height));
  size_t live_count = 0;
  size_t number = 0;
  for (int64_t y = 0; y < layout.height; ++y)
    for (int64_t x = 0; x < layout.width; ++x, ++number) {
      bool is_alive;
      if (layout.threshold)
        is_alive = (256u * random[2 * number] + random[2 * number + 1]) < *layout.threshold;
      else
        is_alive = random[number / 8] & (0x80 >> (number % 8));
      // No processor could predict a branch here. So every cell is written, and a dead one is
      // overwritten by the next.
      patch[live_count] = {x, y};
      live_count += is_alive;
    }
  patch.resize(live_count);
}

// Moves cells to where they cover fewest tiles: to the middle of one if they fit in it, and
// otherwise to the corner of four.
void centre(Points& cells) {
  if (cells.empty()) return;
  Point least = cells[0];
  Point greatest = cells[0];
  for (const Point& cell : cells) {
    least = {std::min(least.x, cell.x), std::min(least.y, cell.y)};
    greatest = {std::max(greatest.x, cell.x), std::max(greatest.y, cell.y)};
  }
  const auto shift_of = [](int64_t first, int64_t last) {
    const int64_t length = last - first + 1;
    const int64_t middle = length <= SmallTile::kSide ? SmallTile::kSide / 2 : 0;
    return middle - length / 2 - first;
  };
  const Point shift{shift_of(least.x, greatest.x), shift_of(least.y, greatest.y)};
  for (Point& cell : cells) cell = cell + shift;
}

// Fills in the least cycle of the ash, if all its bodies have one velocity.
void find_cycle(AshAnalysis& analysis, Ending& ending) {
  if (analysis.bodies.empty()) return;
  const Cycle first = analysis.bodies[0].shape->cycle;
  int64_t period = 1;
  for (const Body& body : analysis.bodies) {
    const Cycle& own = body.shape->cycle;
    if (!own.has_velocity_of(first)) return;
    if (period % own.period == 0) continue;
    if (__builtin_mul_overflow(period, own.period / std::gcd(period, own.period), &period)) {
      ending.is_complete = false;
      return;
    }
  }
  // Stationary bodies keep to their own ground, so their common period is already the least. But
  // the ships of a fleet might take each other's places sooner.
  if (first.moves())
    ending.cycle = analysis.shapes.periodic(analysis.cells, period, SIZE_MAX)->cycle;
  else
    ending.cycle = Cycle{period, 0, 0};
}

// The code of a pattern that repeats from the start, or "" if it is too large for one.
std::string code_of(Points cells, Shapes& shapes) {
  std::sort(cells.begin(), cells.end());
  cells.erase(std::unique(cells.begin(), cells.end()), cells.end());
  if (cells.size() > Speller::kMostCells) return "";
  Shape* const shape = shapes.periodic(cells, Speller::kLongestPeriod, Speller::kMostCells);
  return shape ? shapes.spelt(*shape).code : "";
}

// Advances by at least so many generations, and returns true, unless that takes too many steps.
bool runs_on(Plane& plane, int64_t generations, uint64_t most_steps) {
  const uint64_t steps_before = plane.steps();
  for (; generations > 0; generations -= Plane::kMostGenerations) {
    if (plane.steps() - steps_before > most_steps) return false;
    plane.advance(Plane::kMostGenerations);
  }
  return true;
}

// Whether the samples lie on polynomials of a degree below `order`, when taken `lag` apart.
bool have_zero_differences(std::vector<int64_t> samples, size_t lag, int order) {
  for (int i = 0; i < order; ++i) {
    for (size_t at = 0; at + lag < samples.size(); ++at) samples[at] -= samples[at + lag];
    samples.resize(samples.size() - lag);
  }
  return std::all_of(samples.begin(), samples.end(), [](int64_t each) { return each == 0; });
}

// Runs the plane a little further, and judges whether a pattern that began with so many cells is
// *exploding*: far larger than it was, still swelling, and with no order in its population. Ash
// would have a population that repeats, and an engine one that follows a polynomial.
bool is_exploding(Plane& plane, size_t first_population) {
  constexpr size_t kLeastCells = 200;
  constexpr size_t kLeastGrowth = 4;
  if (plane.population() < std::max(kLeastCells, kLeastGrowth * first_population)) return false;

  constexpr size_t kSamples = 28;
  std::vector<int64_t> samples;
  while (samples.size() < kSamples) {
    plane.advance(Plane::kMostGenerations);
    samples.push_back(int64_t(plane.population()));
  }
  // Each of the last few samples must be a twentieth above each of the first few.
  constexpr size_t kFew = 4;
  const int64_t early = *std::max_element(samples.begin(), samples.begin() + kFew);
  const int64_t late = *std::min_element(samples.end() - kFew, samples.end());
  if (20 * late < 21 * early) return false;

  constexpr int kOrder = 3;  // No population grows faster than a parabola.
  for (size_t lag = 1; (kOrder + 1) * lag <= kSamples; ++lag)
    if (have_zero_differences(samples, lag, kOrder)) return false;
  return true;
}

// Counts the objects of one ash after another, and gives each code a number when it is first met.
class ObjectCounter {
 public:
  explicit ObjectCounter(std::vector<std::string>& codes) : codes_(codes) {}

  void count(AshAnalysis& analysis, Ending& ending) {
    for (const Body& body : analysis.bodies) {
      const Shape& divided = analysis.shapes.divided(*body.shape);
      if (!divided.is_divided) ending.is_complete = false;
      for (const auto& [object, copies] : divided.objects) {
        const size_t number = number_of(analysis.shapes.spelt(*object).code);
        if (counts_[number] == 0) ending.objects.emplace_back(number, 0);
        counts_[number] += copies;
      }
    }
    for (auto& [number, total] : ending.objects) total = std::exchange(counts_[number], 0);
  }

 private:
  size_t number_of(const std::string& code) {
    const auto [entry, is_new] = numbers_.try_emplace(code, codes_.size());
    if (is_new) {
      codes_.push_back(code);
      counts_.push_back(0);
    }
    return entry->second;
  }

  std::vector<std::string>& codes_;
  std::unordered_map<std::string, size_t> numbers_;
  std::vector<int64_t> counts_;  // By number. All are zero between one ash and the next.
};

Ending ending_of(const Points& start, SettlingLimits limits, AshAnalysis& analysis,
                 ObjectCounter& counter) {
  const int64_t generations_before = analysis.plane.generations();
  const Fate fate = analysis.settle(start, limits.last_age, limits.most_steps);
  Ending ending{fate, analysis.plane.generations() - generations_before};
  if (fate != Fate::kSettles) {
    if (limits.watches_for_explosion &&
        runs_on(analysis.plane, limits.last_age - ending.age, limits.most_steps))
      ending.is_exploding = is_exploding(analysis.plane, start.size());
    return ending;
  }

  ending.checked_age = analysis.checked_age;
  counter.count(analysis, ending);
  if (analysis.ash_age < limits.least_dated) return ending;
  find_cycle(analysis, ending);  // This needs the ash's cells, which the next step overwrites.
  ending.settling_age = analysis.settling_age(start);
  if (ending.cycle && ending.settling_age == 0) ending.code = code_of(start, analysis.shapes);
  return ending;
}

}  // namespace

size_t SoupLayout::bytes_per_soup() const {
  const size_t cells = size_t(width * height);
  return threshold ? 2 * cells : (cells + 7) / 8;
}

void SoupLayout::lay_out(const char* random, Points& cells) const {
  Points patch;
  read_patch(*this, reinterpret_cast<const uint8_t*>(random), patch);
  cells.clear();
  for (const auto& [orientation, shift, half] : placements) {
    const auto [a, b, c, d] = orientation;
    for (const Point& cell : patch) {
      if (half * (cell.x - cell.y) < 0) continue;
      const int64_t left = cell_side * (a * cell.x + b * cell.y + shift.x);
      const int64_t top = cell_side * (c * cell.x + d * cell.y + shift.y);
      for (int64_t y = top; y < top + cell_side; ++y)
        for (int64_t x = left; x < left + cell_side; ++x) cells.push_back({x, y});
    }
  }
}

Endings endings_of(size_t count, const std::function<void(size_t, Points&)>& cells_of,
                   SettlingLimits limits, AshAnalysis& analysis) {
  Endings endings;
  ObjectCounter counter(endings.codes);
  Points start;
  for (size_t number = 0; number < count; ++number) {
    cells_of(number, start);
    centre(start);
    analysis.shapes.memo.trim();  // No shape is in use between patterns, so all may be forgotten.
    endings.each.push_back(ending_of(start, limits, analysis, counter));
  }
  return endings;
}

}  // namespace hashlife
