#include "walks/gatherer.hpp"

#include <algorithm>

#include "walks/algebra.hpp"
#include "walks/fold.hpp"
#include "walks/overlaps.hpp"

namespace hashlife {
namespace {

// Every entry of `next_middles_` that has been filled in has this bit, above its four cells.
constexpr uint8_t kIsMet = 0b1'0000;

// What stepping one base square costs, in the interrupter's measure of time.
constexpr size_t kTicksPerBaseSquare = 40;

// The arrangement whose north-west cell is (x, y). `is_alive(x, y)` tells of any cell.
unsigned arrangement_at(int x, int y, auto is_alive) {
  unsigned arrangement = 0;
  for (int dy = 0; dy < 3; ++dy)
    for (int dx = 0; dx < 3; ++dx) arrangement = (arrangement << 1) | is_alive(x + dx, y + dy);
  return arrangement;
}

}  // namespace

// The walk of one leap, for `fold` (walks/fold.hpp). A value is a square's result, and each `level`
// is that of the result, which is one less than the square's.
//
// Time is counted in *steps*, in each of which light crosses one bit. That is a generation in two
// states, and a quarter of one in many. A square whose result is of level k decides 2^(k-1) steps,
// which are its *whole stride*.
struct Gatherer::Leaping {
  // A key is a square's id, packed with all else that its result depends on.
  using Key = uint64_t;
  using Value = Id;

  // A result is made from those of nine squares in a first round, and then of four in a second.
  using Keys = std::array<Key, 9 + 4>;
  using Values = std::array<Id, 9 + 4>;

  Gatherer& gatherer;
  Store& store;
  int steps_log2;  // The length of the leap.
  // A round is an even number of generations, so every square begins with this same background.
  bool background;

  int stride_log2(int level) const { return std::min(level - 1, steps_log2); }
  bool takes_whole_stride(int level) const { return level - 1 <= steps_log2; }
  Key key_of(Id square, int level) const {
    return pack(square, uint32_t(stride_log2(level) << 1) | background);
  }

  std::optional<Id> shortcut(Key key, int) const {
    return low_of(key) == kEmpty ? std::optional(kEmpty) : std::nullopt;
  }
  Id leaf(Key key) const {
    store.interrupter.tick(kTicksPerBaseSquare);
    const Quad leaves = store.children(low_of(key));
    const int steps = 1 << stride_log2(kLeafLevel);
    if (gatherer.states_ == 2)
      return store.leaf(gatherer.centre_after(store, leaves, steps, background));
    return store.leaf(gatherer.states_after(store, leaves, steps / kBlockSide, background));
  }
  Keys split(Key key, int level) const {
    const std::array<Quad, 9> ninths = ninths_of(store, low_of(key));
    Keys keys{};
    if (takes_whole_stride(level)) {
      for (size_t i = 0; i < 9; ++i) keys[i] = key_of(store.join(ninths[i]), level - 1);
      return keys;
    }
    // For a shorter stride the first round takes no time, and only cuts out the nine centres.
    std::array<Id, 9> centres;
    for (size_t i = 0; i < 9; ++i) centres[i] = centre_of(ninths[i], level - 1);
    set_second_round(keys, centres, level - 1);
    return keys;
  }
  void revise(Keys& keys, const Values& values, size_t done, int level) const {
    if (done != 9 || !takes_whole_stride(level)) return;
    std::array<Id, 9> halfway;
    std::copy_n(values.begin(), 9, halfway.begin());
    set_second_round(keys, halfway, level - 1);
  }
  Id join(const Values& values, int) const {
    return store.join({values[9], values[10], values[11], values[12]});
  }

  // The central half of a square, whose quarters are of this level.
  Id centre_of(const Quad& quarters, int level) const {
    if (level > kLeafLevel) return store.join(store.middle(quarters));
    return store.leaf(store.cutout(quarters, kLeafSide / 2, kLeafSide / 2));
  }
  // Sets the last four keys, from nine squares of this level.
  void set_second_round(Keys& keys, const std::array<Id, 9>& nine, int level) const {
    const std::array<Id, 4> quarters = quarters_of(store, nine);
    for (size_t i = 0; i < 4; ++i) keys[9 + i] = key_of(quarters[i], level);
  }
};

Gatherer::Gatherer(const std::string& table, int states, const std::vector<uint8_t>& live_states)
    : states_(states) {
  require(table.size() == kArrangements, "no such table");
  require(states >= 2 && states <= kMostStates, "a rule has up to 256 states");
  for (int arrangement = 0; arrangement < kArrangements; ++arrangement)
    table_[arrangement] = table[arrangement];
  for (const uint8_t state : live_states) is_live_.set(state);
}

Square Gatherer::leap(Store& store, Square centred, int generations_log2,
                      bool is_background_alive) {
  require(generations_log2 >= 0 && generations_log2 < (1 << 20), "no such step");
  const int steps_log2 = states_ == 2 ? generations_log2 : generations_log2 + kBlockLevel;
  // After padding, the cells lie in the central quarter of the square's width. That quarter is at
  // least two bits wide for each step, so no cell can leave the result.
  const Square square = padded(store, centred, std::max(centred.level, steps_log2 + 1) + 2);
  if (collections_ != store.collections()) results_ = {};
  collections_ = store.collections();
  // Between leaps the memo is not counted against the limit, so it is kept only while it is small.
  const struct Trimming {
    FlatMap<uint64_t, Id>& results;
    size_t most_bytes;
    ~Trimming() {
      if (results.bytes() > most_bytes) results = {};
    }
  } afterwards{results_, store.limit_bytes() / 8};
  Loan loan(store);
  loan.raise_to(results_.bytes());

  Leaping walk{*this, store, steps_log2, is_background_alive};
  const int level = square.level - 1;
  return {fold(store, walk, walk.key_of(square.id, level), level, results_), level};
}

std::vector<int> Gatherer::gathered() const {
  std::vector<int> arrangements;
  for (int arrangement = 0; arrangement < kArrangements; ++arrangement)
    if (gathered_[arrangement]) arrangements.push_back(arrangement);
  return arrangements;
}

// The central leaf of four leaves of two states, up to eight generations later.
Cells Gatherer::centre_after(const Store& store, const Quad& leaves, int generations,
                             bool background) {
  // Only the cells within `generations` of that leaf matter. They are a square, which loses a cell
  // on every side in each generation, and is kept with its north-west corner at bit 0 of row 0.
  const Cells quarters[4] = {store.cells(leaves.nw), store.cells(leaves.ne), store.cells(leaves.sw),
                             store.cells(leaves.se)};
  const int corner = kLeafSide / 2 - generations;
  int side = kLeafSide + 2 * generations;
  uint32_t rows[2 * kLeafSide];
  for (int y = 0; y < side; ++y) {
    const Cells* const west = corner + y < kLeafSide ? &quarters[0] : &quarters[2];
    const int row = (corner + y) % kLeafSide;
    rows[y] = (west[0].rows[row] | (uint32_t{west[1].rows[row]} << kLeafSide)) >> corner;
  }

  for (; side > kLeafSide; side -= 2) {
    for (int y = 0; y + 4 <= side; y += 2) {
      const uint32_t* const four = rows + y;
      // The patches are two cells apart. Those beyond the first and last live columns are empty.
      const uint32_t columns = four[0] | four[1] | four[2] | four[3];
      const int begin = std::max(std::countr_zero(columns) - 2, 0) & ~1;
      const int end = std::min(int(std::bit_width(columns)), side - 3);
      uint32_t north = 0;
      uint32_t south = 0;
      for (int x = begin; x < end; x += 2) {
        unsigned patch = 0;
        for (int i = 0; i < 4; ++i) patch |= ((four[i] >> x) & 0b1111) << (4 * i);
        uint8_t& middle = next_middles_[background][patch];
        if (!middle) middle = kIsMet | next_middle(patch, background);
        north |= uint32_t(middle & 0b11) << x;
        south |= uint32_t((middle >> 2) & 0b11) << x;
      }
      // No later patch of this generation reads these two rows.
      rows[y] = north;
      rows[y + 1] = south;
    }
    background = next_background(background);
  }

  Cells centre;
  for (int y = 0; y < kLeafSide; ++y) centre.rows[y] = uint16_t(rows[y]);
  return centre;
}

// The next generation of the middle 2x2 cells of a patch, as two bits for each row from the north.
uint8_t Gatherer::next_middle(unsigned patch, bool background) {
  const auto is_alive = [&](int x, int y) { return (patch >> (4 * y + x)) & 1; };
  uint8_t middle = 0;
  for (int y = 0; y < 2; ++y)
    for (int x = 0; x < 2; ++x)
      if (look_up(arrangement_at(x, y, is_alive), background)) middle |= 1 << (2 * y + x);
  return middle;
}

// The central leaf of four leaves of many states, one or two generations later.
Cells Gatherer::states_after(const Store& store, const Quad& leaves, int generations,
                             bool background) {
  constexpr int kAcrossLeaf = kLeafSide / kBlockSide;
  constexpr int kAcross = 2 * kAcrossLeaf;
  using States = std::array<std::array<uint8_t, kAcross>, kAcross>;
  States states{};
  for (int i = 0; i < 4; ++i)
    each_state(store.cells(leaves.ids()[i]), [&](int x, int y, uint8_t state) {
      states[(i / 2) * kAcrossLeaf + y][(i % 2) * kAcrossLeaf + x] = state;
    });

  // A cell is known for as many generations as it is from the edge.
  for (int age = 1; age <= generations; ++age) {
    const States before = states;
    const auto is_alive = [&](int x, int y) { return is_live_[before[y][x]]; };
    for (int y = age; y < kAcross - age; ++y)
      for (int x = age; x < kAcross - age; ++x) {
        uint8_t& state = states[y][x];
        if (state <= 1 && look_up(arrangement_at(x - 1, y - 1, is_alive), background))
          state = 1;
        else if (state > 0)
          state = uint8_t((state + 1) % states_);
      }
    background = next_background(background);
  }

  Cells centre{};
  for (int y = 0; y < kAcrossLeaf; ++y)
    for (int x = 0; x < kAcrossLeaf; ++x)
      add_state(centre, x, y, states[y + kAcrossLeaf / 2][x + kAcrossLeaf / 2]);
  return centre;
}

// Gathers an arrangement, and returns the next state of its middle cell. Both `held` and that state
// are as a square holds them, and so have the cells that differ from the background.
bool Gatherer::look_up(unsigned held, bool background) {
  const unsigned arrangement = background ? held ^ (kArrangements - 1) : held;
  gathered_.set(arrangement);
  return table_[arrangement] != next_background(background);
}

bool Gatherer::next_background(bool background) const {
  return table_[background ? kArrangements - 1 : 0];
}

}  // namespace hashlife
