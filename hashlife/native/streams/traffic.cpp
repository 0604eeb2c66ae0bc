#include "streams/traffic.hpp"

namespace hashlife {
namespace {

// A square is judged by this many *probes*, each of which looks at one of its leaves at random.
constexpr int kProbes = 20;

// A *lane* is a line along which a ship travels. Going across the lanes in order, there is a *turn*
// wherever the ships' direction reverses. With more turns than this, the streams are taken to be
// too finely interleaved for layers, as a flow records only a few ranges of lanes.
constexpr int kMostTurns = 5;

// A leap changes to layers once this share of its samples are streams.
constexpr float kPrevailingShare = 0.55f;

// The share is a running mean, over about the latest eighth of all the samples so far. That number
// is kept within these bounds. So a young store decides quickly, and a burst of streams does not
// mislead an older one.
constexpr unsigned kFewestSamples = 16;
constexpr unsigned kMostSamples = 256;

// No samples are taken while a leap is in layers. The next leap begins plainly, with the share and
// the count of samples set back to these values, and must find streams afresh.
constexpr float kShareAfterChange = 0.45f;
constexpr unsigned kSamplesAfterChange = 192;

// A leaf with its eight neighbours, and its place in a square, counted in leaves.
struct Probe {
  static constexpr size_t kMiddle = 4;

  std::array<Id, 9> near{};  // A 3x3 grid, row by row. Whatever is outside the square is empty.
  uint64_t column = 0, row = 0;

  // Follows a random path down to a leaf, through quarters that are not empty. On the way, `near`
  // holds the square that has been reached and its neighbours.
  Probe(const Store& store, Square square, uint64_t random) {
    near[kMiddle] = square.id;
    for (int level = square.level; level > kLeafLevel; --level) {
      random = hash_words(random, 1);
      const auto quarters = store.children(near[kMiddle]).ids();
      // The lowest two bits choose a quarter. If it is empty, the next bit says which way to go
      // round the others: modulo 4, a step of 3 is a step backwards.
      const uint32_t step = (random & 4) ? 1 : 3;
      uint32_t chosen = random % 4;
      while (quarters[chosen] == kEmpty) chosen = (chosen + step) % 4;
      descend(store, /*east=*/chosen % 2, /*south=*/chosen / 2);
    }
  }

  // Moves down to a quarter of the middle square, which `east` and `south` choose by being 0 or 1.
  // The nine squares have 6x6 quarters between them, and (x, y) is a place in that grid. The chosen
  // quarter is at (2 + east, 2 + south), so its neighbours begin at (1 + east, 1 + south).
  void descend(const Store& store, uint32_t east, uint32_t south) {
    column = 2 * column + east;
    row = 2 * row + south;
    const std::array<Id, 9> parents = near;
    for (uint32_t i = 0; i < 9; ++i) {
      const uint32_t x = 1 + east + i % 3;
      const uint32_t y = 1 + south + i / 3;
      const Id parent = parents[3 * (y / 2) + (x / 2)];
      near[i] = store.children(parent).ids()[2 * (y % 2) + (x % 2)];
    }
  }

  // Whether the leaf is on the border of the probed square, which is of this level.
  bool is_at_edge(int level) const {
    const uint64_t last = (uint64_t{1} << (level - kLeafLevel)) - 1;
    return std::min(column, row) == 0 || std::max(column, row) == last;
  }

  // The lane of a ship in the leaf. Its course gives its axis, and one of its cells within the
  // leaf. The casts count lanes modulo 2^16, as flows do.
  uint16_t lane_of(const Course& course) const {
    const auto place = [](uint64_t leaves, int cells) {
      return static_cast<uint16_t>(leaves * kLeafSide) + cells;
    };
    return static_cast<uint16_t>(
        kAxes[course.axis].lane(place(column, course.x), place(row, course.y)));
  }
};

// The ships that the probes of a square have found, in the order of their lanes.
class Sightings {
 public:
  bool empty() const { return count_ == 0; }

  void add(uint16_t lane, bool is_forwards) {
    ships_[count_] = {lane, is_forwards};
    for (int i = count_; i > 0 && ships_[i] < ships_[i - 1]; --i)
      std::swap(ships_[i], ships_[i - 1]);
    ++count_;
  }

  // How often the direction changes from one lane to the next.
  int turns() const {
    int turns = 0;
    for (int i = 1; i < count_; ++i)
      if (ships_[i].is_forwards != ships_[i - 1].is_forwards) ++turns;
    return turns;
  }

 private:
  struct Ship {
    uint16_t lane;
    bool is_forwards;
    auto operator<=>(const Ship&) const = default;
  };

  Ship ships_[kProbes];
  int count_ = 0;
};

// The number of turns among the ships in a square. There is no answer if a probe finds an inner
// leaf without a ship, if the ships are not all on one axis, or if there are too many turns.
std::optional<int> turns_in(const Store& store, const Motion& motion, Square square) {
  Sightings ships;
  int axis = 0;
  for (uint64_t number = 0; number < kProbes; ++number) {
    const Probe probe(store, square, hash_words(square.id, number));
    const std::optional<Course> course = motion.course_of(probe.near);
    if (!course && probe.is_at_edge(square.level)) continue;  // The edge may have cut a ship.
    if (!course) return std::nullopt;
    if (!ships.empty() && course->axis != axis) return std::nullopt;
    axis = course->axis;
    ships.add(probe.lane_of(*course), course->is_forwards);
    if (ships.turns() > kMostTurns) return std::nullopt;
  }
  return ships.turns();
}

// Whether a sample is of streams: the small square has ships going both ways, and the larger one
// has nothing but ships.
bool shows_streams(const Store& store, const Motion& motion, Square solved, Square larger) {
  if (larger.id == kEmpty) return false;
  const bool goes_both_ways = turns_in(store, motion, solved).value_or(0) > 0;
  return goes_both_ways && turns_in(store, motion, larger).has_value();
}

}  // namespace

bool Traffic::prevails_after(const Store& store, const Motion& motion, Square solved,
                             Square larger) {
  const float sample = shows_streams(store, motion, solved, larger) ? 1 : 0;
  ++samples_;
  const unsigned averaged = std::clamp(samples_ / 8, kFewestSamples, kMostSamples);
  share_ += (sample - share_) / static_cast<float>(averaged);
  if (share_ <= kPrevailingShare) return false;
  share_ = kShareAfterChange;
  samples_ = kSamplesAfterChange;
  return true;
}

}  // namespace hashlife
