// Reading and writing the body of a macrocell file, which has a line for each distinct square.
//
//     .*$..*$***$     A *bitmap* of 8x8 cells: `.` is dead, `*` is alive, and `$` ends a row.
//     4 0 0 0 1       A level, and then the quarters nw, ne, sw and se.
//
// A quarter is the number of an earlier line, counted from 1, or 0 for empty space. The last line
// is the root. A file of many states has no bitmaps. Its least squares are of level 1, and their
// quarters are the states of four cells.
#include <charconv>

#include "store/states.hpp"
#include "text/text.hpp"
#include "walks/fold.hpp"

namespace hashlife {
namespace {

// A bitmap is a quarter of one of the store's leaves. It is held in a word, with a byte to a row.
// The lowest bit is the north-west cell.
constexpr int kBitmapLevel = 3;
constexpr int kBitmapSide = 1 << kBitmapLevel;

uint64_t row_of_bitmap(uint64_t bitmap, int y) { return (bitmap >> (kBitmapSide * y)) & 0xFF; }

Cells leaf_of_bitmaps(const std::array<uint64_t, 4>& bitmaps) {
  const auto [nw, ne, sw, se] = bitmaps;
  Cells cells;
  for (int y = 0; y < kBitmapSide; ++y) {
    cells.rows[y] = uint16_t(row_of_bitmap(nw, y) | (row_of_bitmap(ne, y) << kBitmapSide));
    cells.rows[kBitmapSide + y] =
        uint16_t(row_of_bitmap(sw, y) | (row_of_bitmap(se, y) << kBitmapSide));
  }
  return cells;
}

std::array<uint64_t, 4> bitmaps_of_leaf(const Cells& cells) {
  uint64_t nw = 0, ne = 0, sw = 0, se = 0;
  for (int y = 0; y < kBitmapSide; ++y) {
    const uint64_t north = cells.rows[y];
    const uint64_t south = cells.rows[kBitmapSide + y];
    const int shift = kBitmapSide * y;
    nw |= (north & 0xFF) << shift;
    ne |= (north >> kBitmapSide) << shift;
    sw |= (south & 0xFF) << shift;
    se |= (south >> kBitmapSide) << shift;
  }
  return {nw, ne, sw, se};
}

// In a rule of many states a cell is a *block* of 4x4 bits, so a leaf has only 4x4 cells. This
// gives its quarters, each as the states of 2x2 cells: four bytes in reading order, lowest first.
std::array<uint64_t, 4> state_quarters_of_leaf(const Cells& cells) {
  std::array<uint64_t, 4> quarters{};
  each_state(cells, [&](int x, int y, uint64_t state) {
    const int quarter = 2 * (y / 2) + x / 2;
    const int byte = 2 * (y % 2) + x % 2;
    quarters[quarter] |= state << (8 * byte);
  });
  return quarters;
}

bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }
bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

// Builds a square of two states, even from a file of many. `states[n]` is '1' if state n is to be
// read as alive.
class MacrocellReader {
 public:
  MacrocellReader(Store& store, std::string_view states, int highest_level)
      : store_(store), states_(states), highest_level_(highest_level) {}

  MacrocellBody read(std::string_view text, size_t start) {
    for (offset_ = start; offset_ < text.size();) {
      const size_t end = std::min(text.find('\n', offset_), text.size());
      std::string_view line = text.substr(offset_, end - offset_);
      while (!line.empty() && is_blank(line.front())) line.remove_prefix(1);
      while (!line.empty() && is_blank(line.back())) line.remove_suffix(1);
      if (!line.empty() && line[0] != '#')
        nodes_.push_back(is_digit(line[0]) ? read_node(line) : read_bitmap(line));
      offset_ = end + 1;
      // This counts the line's cost, in ticks of some tens of nanoseconds, so that a long read is
      // checked now and then for an interruption.
      store_.interrupter.tick(8);
    }
    if (nodes_.empty()) return {{kEmpty, kLeafLevel}, 0};
    // Python is told how many lines with cells, apart from the root, are a quarter of no other.
    const auto unused = std::count_if(nodes_.begin(), nodes_.end() - 1,
                                      [](const Node& node) { return !node.used && node.content; });
    return {as_square(nodes_.back()), static_cast<size_t>(unused)};
  }

 private:
  struct Node {
    // A square of up to 8x8 cells is held as a bitmap, in whose north-west corner it lies. A larger
    // one is held as its id in the store. Either is 0 if the square is empty.
    uint64_t content;
    int level;
    bool used = false;
  };

  [[noreturn]] void fail(Flaw flaw) const { throw TextFault{flaw, offset_}; }

  Node read_bitmap(std::string_view line) const {
    uint64_t bitmap = 0;
    int x = 0, y = 0;
    for (char letter : line) {
      if (letter != '$' && letter != '*' && letter != '.') fail(Flaw::kUnknownLine);
      if (y >= kBitmapSide || (x >= kBitmapSide && letter != '$')) fail(Flaw::kLargeLeaf);
      if (letter == '$') {
        x = 0;
        ++y;
      } else {
        // This avoids an `if`, as the processor could not predict whether the cell is alive.
        bitmap |= uint64_t{letter == '*'} << (kBitmapSide * y + x);
        ++x;
      }
    }
    return {bitmap, kBitmapLevel};
  }

  Node read_node(std::string_view line) {
    const char* at = line.data();
    const char* const end = at + line.size();
    const auto next_number = [&] {
      while (at != end && is_blank(*at)) ++at;
      if (at == end || !is_digit(*at)) fail(Flaw::kUnknownLine);
      // A number stops growing here, so that it cannot overflow. It is refused later on.
      constexpr uint64_t kTooLarge = uint64_t{1} << 48;
      uint64_t value = 0;
      for (; at != end && is_digit(*at); ++at)
        value = std::min(10 * value + static_cast<uint64_t>(*at - '0'), kTooLarge);
      return value;
    };
    const uint64_t stated_level = next_number();
    std::array<uint64_t, 4> quarters{next_number(), next_number(), next_number(), next_number()};
    if (at != end || stated_level == 0) fail(Flaw::kUnknownLine);
    if (stated_level > static_cast<uint64_t>(highest_level_)) fail(Flaw::kTooDeep);
    const int level = static_cast<int>(stated_level);
    for (uint64_t& quarter : quarters)
      quarter = level == 1 ? cell_of(quarter) : content_of(quarter, level - 1);
    return {joined(quarters, level), level};
  }

  // The content of a node, from that of its quarters.
  uint64_t joined(const std::array<uint64_t, 4>& quarters, int level) {
    const auto [nw, ne, sw, se] = quarters;
    if (level > kLeafLevel) return store_.join({Id(nw), Id(ne), Id(sw), Id(se)});
    if (level == kLeafLevel) return store_.leaf(leaf_of_bitmaps(quarters));
    // The square fits in a bitmap. These shifts move a quarter east or south by its own side.
    const int east = 1 << (level - 1);
    const int south = kBitmapSide * east;
    return nw | (ne << east) | (sw << south) | (se << (south + east));
  }

  uint64_t cell_of(uint64_t state) const {
    if (state >= states_.size()) fail(Flaw::kUnknownState);
    return states_[state] == '1';
  }

  // The content of the line that has this number, which must be of this level.
  uint64_t content_of(uint64_t number, int level) {
    if (number == 0) return 0;
    if (number > nodes_.size()) fail(Flaw::kUndefinedNode);
    Node& node = nodes_[number - 1];
    if (node.level != level) fail(Flaw::kWrongLevel);
    node.used = true;
    return node.content;
  }

  // A root that is smaller than a leaf is put in the centre of one.
  Square as_square(const Node& root) const {
    if (root.level >= kLeafLevel) return {Id(root.content), root.level};
    const int side = 1 << root.level;
    const int margin = (kLeafSide - side) / 2;
    Cells cells{};
    for (int y = 0; y < side; ++y)
      cells.rows[margin + y] = static_cast<uint16_t>(row_of_bitmap(root.content, y) << margin);
    return {store_.leaf(cells), kLeafLevel};
  }

  Store& store_;
  std::string_view states_;
  int highest_level_;
  size_t offset_ = 0;
  std::vector<Node> nodes_;
};

// A walk that writes a line for each distinct node. `fold` calls `leaf` and `join` from the bottom
// up, and each returns the `Value` of its node, which is the number of the line.
struct MacrocellWriter : Descending<uint64_t> {
  const Flush& flush;
  bool has_states;
  std::string text{};
  uint64_t lines = 0;
  // The line of each quarter of a leaf that has been written. `fold` remembers only whole nodes.
  FlatMap<uint64_t, uint64_t> quarter_lines{};
  Loan loan{store};

  Value leaf(Id id) {
    const Cells cells = store.cells(id);
    const auto [nw, ne, sw, se] =
        has_states ? state_quarters_of_leaf(cells) : bitmaps_of_leaf(cells);
    return join({line_of(nw), line_of(ne), line_of(sw), line_of(se)}, kLeafLevel);
  }

  // The line of a quarter of a leaf, which is written if it is new.
  Value line_of(uint64_t quarter) {
    if (quarter == 0) return 0;
    if (const uint64_t* line = quarter_lines.find(quarter)) return *line;
    const Value line = has_states ? write_states(quarter) : write_bitmap(quarter);
    loan.entry_of(quarter_lines, quarter) = line;
    return line;
  }

  // Writes a square of 2x2 cells, with their states in the place of line numbers.
  Value write_states(uint64_t bytes) {
    return join({bytes & 0xFF, (bytes >> 8) & 0xFF, (bytes >> 16) & 0xFF, bytes >> 24},
                kBlockLevel + 1);
  }

  // Dead cells at the end of a row are left out, and so are empty rows at the end.
  Value write_bitmap(uint64_t bitmap) {
    // Each row may have all its cells and a `$`, and a newline follows the last.
    char line[kBitmapSide * (kBitmapSide + 1) + 1];
    char* out = line;
    for (uint64_t rest = bitmap; rest; rest >>= kBitmapSide) {
      for (uint64_t row = rest & 0xFF; row; row >>= 1) *out++ = (row & 1) ? '*' : '.';
      *out++ = '$';
    }
    *out++ = '\n';
    text.append(line, out);
    return ++lines;
  }

  // Writes a level and four quarters. The store's `level` measures a square in bits, but the file's
  // measures it in cells, each of which is 2^kBlockLevel bits wide if there are many states.
  Value join(const std::array<Value, 4>& quarters, int level) {
    constexpr int kDigits = 20;    // The most that a 64-bit number has.
    char line[5 * (kDigits + 1)];  // Five numbers, each with a space or a newline.
    const int level_in_cells = has_states ? level - kBlockLevel : level;
    char* out = std::to_chars(line, line + kDigits, level_in_cells).ptr;
    for (Value quarter : quarters) {
      *out++ = ' ';
      out = std::to_chars(out, out + kDigits, quarter).ptr;
    }
    *out++ = '\n';
    text.append(line, out);
    if (text.size() >= kChunkBytes) {
      flush(text);
      text.clear();
    }
    return ++lines;
  }
};

}  // namespace

MacrocellBody read_macrocell(Store& store, std::string_view text, size_t start,
                             std::string_view states, int highest_level) {
  return MacrocellReader(store, states, highest_level).read(text, start);
}

void write_macrocell(Store& store, Square square, const Flush& flush, bool has_states) {
  store.trim_populations();
  MacrocellWriter writer{{store}, flush, has_states};
  Memo<MacrocellWriter> memo;
  fold(store, writer, square.id, square.level, memo);
  if (!writer.text.empty()) flush(writer.text);
}

}  // namespace hashlife
