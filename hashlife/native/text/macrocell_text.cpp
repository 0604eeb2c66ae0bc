#include <charconv>

#include "store/states.hpp"
#include "text/text.hpp"
#include "walks/fold.hpp"

namespace hashlife {
namespace {

// The file's leaves, or *chips*: 8x8 cells, a byte to a row, north and west lowest.
constexpr int kFileLeafLevel = 3, kFileLeafSide = 8;

Cells leaf_of_chips(const uint64_t (&chips)[4]) {
  Cells cells;
  for (int y = 0; y < kLeafSide; ++y) {
    const uint64_t* const pair = chips + y / kFileLeafSide * 2;
    const int shift = y % kFileLeafSide * 8;
    cells.rows[y] =
        static_cast<uint16_t>((pair[0] >> shift & 0xFF) | (pair[1] >> shift & 0xFF) << 8);
  }
  return cells;
}

bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }
bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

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
        nodes_.push_back(is_digit(line[0]) ? read_node(line) : read_chip(line));
      offset_ = end + 1;
      store_.interrupter.tick(8);
    }
    if (nodes_.empty()) return {{kEmpty, kLeafLevel}, 0};
    const auto unused = std::count_if(nodes_.begin(), nodes_.end() - 1,
                                      [](const Node& node) { return !node.used && node.content; });
    return {as_square(nodes_.back()), static_cast<size_t>(unused)};
  }

 private:
  struct Node {
    uint64_t content;  // Up to the chip level, cells as in a chip; above it, an id.
    int level;
    bool used = false;
  };

  [[noreturn]] void fail(Flaw flaw) const { throw TextFault{flaw, offset_}; }

  Node read_chip(std::string_view line) const {
    uint64_t chip = 0;
    int x = 0, y = 0;
    for (char letter : line) {
      if (letter != '$' && letter != '*' && letter != '.') fail(Flaw::kUnknownLine);
      if (y >= kFileLeafSide || (x >= kFileLeafSide && letter != '$')) fail(Flaw::kLargeLeaf);
      if (letter == '$')
        x = 0, ++y;
      else
        chip |= uint64_t{letter == '*'} << (8 * y + x++);
    }
    return {chip, kFileLeafLevel};
  }

  Node read_node(std::string_view line) {
    const char *at = line.data(), *const end = at + line.size();
    const auto number = [&] {
      while (at != end && is_blank(*at)) ++at;
      if (at == end || !is_digit(*at)) fail(Flaw::kUnknownLine);
      constexpr uint64_t kTooLarge = uint64_t{1} << 48;
      uint64_t value = 0;
      for (; at != end && is_digit(*at); ++at)
        value = std::min(10 * value + static_cast<uint64_t>(*at - '0'), kTooLarge);
      return value;
    };
    const uint64_t stated = number();
    uint64_t parts[4] = {number(), number(), number(), number()};
    if (at != end || stated == 0) fail(Flaw::kUnknownLine);
    if (stated > static_cast<uint64_t>(highest_level_)) fail(Flaw::kTooDeep);
    const int level = static_cast<int>(stated);
    for (uint64_t& part : parts) part = level == 1 ? cell_of(part) : content_of(part, level - 1);

    if (level > kLeafLevel)
      return {store_.join({Id(parts[0]), Id(parts[1]), Id(parts[2]), Id(parts[3])}), level};
    if (level == kLeafLevel) return {store_.leaf(leaf_of_chips(parts)), level};
    const int half = 1 << (level - 1);
    return {parts[0] | parts[1] << half | parts[2] << 8 * half | parts[3] << 9 * half, level};
  }

  uint64_t cell_of(uint64_t state) const {
    if (state >= states_.size()) fail(Flaw::kUnknownState);
    return states_[state] == '1';
  }

  uint64_t content_of(uint64_t number, int level) {
    if (number == 0) return 0;
    if (number > nodes_.size()) fail(Flaw::kUndefinedNode);
    Node& node = nodes_[number - 1];
    if (node.level != level) fail(Flaw::kWrongLevel);
    node.used = true;
    return node.content;
  }

  Square as_square(const Node& root) const {
    if (root.level >= kLeafLevel) return {Id(root.content), root.level};
    const int side = 1 << root.level, margin = (kLeafSide - side) / 2;
    Cells cells{};
    for (int y = 0; y < side; ++y)
      cells.rows[margin + y] = static_cast<uint16_t>((root.content >> 8 * y & 0xFF) << margin);
    return {store_.leaf(cells), kLeafLevel};
  }

  Store& store_;
  std::string_view states_;
  int highest_level_;
  size_t offset_ = 0;
  std::vector<Node> nodes_;
};

// A walk whose value is the number of the node's line.
struct MacrocellWriter : Descending<uint64_t> {
  const Flush& flush;
  bool has_states;
  std::string text{};
  uint64_t lines = 0;
  FlatMap<uint64_t, uint64_t> chip_lines{};
  Loan loan{store};

  Value leaf(Id id) {
    const Cells cells = store.cells(id);
    uint64_t chips[4] = {};
    if (has_states) {
      // Here the file's least squares are 2x2 states, a byte to each.
      each_state(cells, [&](int x, int y, uint64_t state) {
        chips[y / 2 * 2 + x / 2] |= state << 8 * (y % 2 * 2 + x % 2);
      });
    }
    for (int y = 0; y < kLeafSide && !has_states; ++y) {
      uint64_t* const pair = chips + y / kFileLeafSide * 2;
      const uint64_t row = cells.rows[y];
      pair[0] |= (row & 0xFF) << y % kFileLeafSide * 8;
      pair[1] |= (row >> 8) << y % kFileLeafSide * 8;
    }
    return join({chip(chips[0]), chip(chips[1]), chip(chips[2]), chip(chips[3])}, kLeafLevel);
  }

  Value chip(uint64_t cells) {
    if (cells == 0) return 0;
    if (const uint64_t* line = chip_lines.find(cells)) return *line;
    if (has_states) {
      const Value line =
          join({cells & 0xFF, cells >> 8 & 0xFF, cells >> 16 & 0xFF, cells >> 24}, kBlockLevel + 1);
      return loan.entry_of(chip_lines, cells) = line;
    }
    for (uint64_t rest = cells; rest; rest >>= 8) {
      for (uint64_t row = rest & 0xFF; row; row >>= 1) text += row & 1 ? '*' : '.';
      text += '$';
    }
    text += '\n';
    return loan.entry_of(chip_lines, cells) = ++lines;
  }

  Value join(const std::array<Value, 4>& quarters, int level) {
    constexpr int kDigits = 20;
    char line[5 * (kDigits + 1)];
    char* out = std::to_chars(line, line + kDigits, has_states ? level - kBlockLevel : level).ptr;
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
