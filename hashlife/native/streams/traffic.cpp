#include "streams/traffic.hpp"

namespace hashlife {
namespace {

// A square is judged by this many of its leaves, chosen at random.
constexpr int kProbes = 20;

// Lanes that change direction more often than this are more than a flow can keep apart.
constexpr int kMostTurns = 5;

// A leap changes to layers once this share of its samples are streams.
constexpr float kPrevailingShare = 0.55f;

// The share is taken over an eighth of all the samples so far, within these bounds, so that a young
// store decides quickly and a burst does not mislead an older one.
constexpr unsigned kFewestSamples = 16;
constexpr unsigned kMostSamples = 256;

// No samples are taken while a leap is in layers. The next leap begins plainly, with the share and
// the count of samples set back to these values, and must find streams afresh.
constexpr float kShareAfterChange = 0.45f;
constexpr unsigned kSamplesAfterChange = 192;

// A leaf with its eight neighbours, and its place in a square, counted in leaves.
struct Probe {
  static constexpr size_t kMiddle = 4;

  std::array<Id, 9> near{};
  uint64_t column = 0, row = 0;

  // Follows a random path down, through quarters that are not empty.
  Probe(const Store& store, Square square, uint64_t random) {
    near[kMiddle] = square.id;
    for (int level = square.level; level > kLeafLevel; --level) {
      random = hash_words(random, 1);
      const auto quarters = store.children(near[kMiddle]).ids();
      const uint32_t step = (random & 4) ? 1 : 3;  // Forwards or backwards, modulo 4.
      uint32_t chosen = random % 4;
      while (quarters[chosen] == kEmpty) chosen = (chosen + step) % 4;
      descend(store, chosen % 2, chosen / 2);
    }
  }

  // Moves down to a quarter of the middle square. The nine squares have 6x6 quarters between them.
  void descend(const Store& store, uint32_t east, uint32_t south) {
    column = 2 * column + east;
    row = 2 * row + south;
    const std::array<Id, 9> parents = near;
    for (uint32_t i = 0; i < 9; ++i) {
      const uint32_t x = 1 + east + i % 3;
      const uint32_t y = 1 + south + i / 3;
      const Id parent = parents[y / 2 * 3 + x / 2];
      near[i] = store.children(parent).ids()[y % 2 * 2 + x % 2];
    }
  }

  bool is_at_edge(int level) const {
    const uint64_t last = (uint64_t{1} << (level - kLeafLevel)) - 1;
    return std::min(column, row) == 0 || std::max(column, row) == last;
  }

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

// How often the direction changes from lane to lane, if the square seems to hold only ships that
// go along one axis, in a few bands of lanes.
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
