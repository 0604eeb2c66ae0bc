#include <charconv>

#include "text/text.hpp"
#include "walks/scanner.hpp"

namespace hashlife {
namespace {

constexpr int64_t kWidest = int64_t{1} << (kWidestLevel - 1);

// States from 1 are named A to X. Each further 24 have those letters after a prefix, from p to y.
constexpr size_t kLetters = 24;

enum class Symbol : uint8_t { kUnknown, kBlank, kDead, kLive, kRowEnd, kEndMark, kComment };

Symbol symbol_of_state(std::string_view states, size_t state) {
  if (state >= states.size()) return Symbol::kUnknown;
  return states[state] == '1' ? Symbol::kLive : Symbol::kDead;
}

// What each letter means when it stands alone.
std::array<Symbol, 256> symbol_table(std::string_view states, std::string_view also_live) {
  std::array<Symbol, 256> table{};
  const auto mark = [&](std::string_view letters, Symbol symbol) {
    for (char letter : letters) table[static_cast<uint8_t>(letter)] = symbol;
  };
  mark(" \t\n", Symbol::kBlank);
  mark("b.", Symbol::kDead);
  mark("o", symbol_of_state(states, 1));
  for (size_t state = 1; state <= kLetters; ++state)
    table['A' + state - 1] = symbol_of_state(states, state);
  mark(also_live, Symbol::kLive);
  mark("$", Symbol::kRowEnd);
  mark("!", Symbol::kEndMark);
  mark("#", Symbol::kComment);
  return table;
}

// What a text means if it begins with a state's name of two letters.
Symbol symbol_of_pair(std::string_view states, std::string_view text) {
  const bool is_pair =
      text.size() >= 2 && 'p' <= text[0] && text[0] <= 'y' && 'A' <= text[1] && text[1] <= 'X';
  if (!is_pair) return Symbol::kUnknown;
  return symbol_of_state(states, kLetters * (text[0] - 'o') + (text[1] - 'A') + 1);
}

bool begins_line(std::string_view text, size_t at) {
  while (at > 0 && (text[at - 1] == ' ' || text[at - 1] == '\t')) --at;
  return at == 0 || text[at - 1] == '\n';
}

// Reads as many runs as fit in a word, while their counts have one digit at most. In a dense
// pattern no branch on a letter can be predicted, so this has none but those that end it.
class ShortRuns {
 public:
  struct Stretch {
    uint64_t cells;
    int length;
    size_t end;
  };

  explicit ShortRuns(const std::array<Symbol, 256>& symbols) {
    for (size_t letter = 0; letter < symbols.size(); ++letter) {
      if (symbols[letter] == Symbol::kLive) live_[letter] = ~uint64_t{0};
      if (symbols[letter] == Symbol::kLive || symbols[letter] == Symbol::kDead) factor_[letter] = 2;
    }
    for (size_t digit = 1; digit <= 9; ++digit)
      factor_['0' + digit] = uint64_t{1} << (digit - 1), digit_['0' + digit] = ~uint64_t{0};
  }

  // Places are held as powers of two, so a run's cells are the difference between its ends. A
  // letter that has no place here multiplies by 0.
  Stretch read(std::string_view text, size_t at) const {
    uint64_t cells = 0, run_start = 1, place = 1, after_digit = 0;
    for (; at < text.size(); ++at) {
      const auto letter = static_cast<uint8_t>(text[at]);
      place *= factor_[letter];
      if (((place - 1) | (after_digit & digit_[letter])) >> Builder::kMostCells) break;
      cells += (place - run_start) & live_[letter];
      after_digit = digit_[letter];
      run_start = place ^ ((place ^ run_start) & after_digit);
    }
    return {cells, std::countr_zero(run_start), at - (after_digit & 1)};
  }

 private:
  uint64_t factor_[256] = {}, live_[256] = {}, digit_[256] = {};
};

class RleWriter {
 public:
  RleWriter(int64_t left, int64_t top, const Flush& flush) : left_(left), y_(top), flush_(flush) {}

  // A state above 24 has a prefix, from p on.
  void add(int64_t x, int64_t y, int64_t length, char dead, char live, char prefix = 0) {
    if (y != y_) {
      put(y - y_, '$');
      x_ = left_, y_ = y;
    }
    if (x != x_) put(x - x_, dead);
    put(length, live, prefix);
    x_ = x + length;
    if (out_ >= buffer_.get() + kChunkBytes) flush();
  }

  void finish() {
    put(1, '!');
    *out_++ = '\n';
    flush();
  }

 private:
  static constexpr ptrdiff_t kLineLength = 70, kLongestRun = 24;

  void put(int64_t count, char symbol, char prefix = 0) {
    char* const run = out_;
    if (count < 10) {
      *out_ = static_cast<char>('0' + count);
      out_ += count > 1;
    } else {
      out_ = std::to_chars(out_, out_ + kLongestRun, count).ptr;
    }
    *out_ = prefix, out_ += prefix != 0;
    *out_++ = symbol;
    const ptrdiff_t length = out_ - run;
    if ((column_ += length) > kLineLength) {
      std::memmove(run + 1, run, kLongestRun);
      *run = '\n';
      ++out_;
      column_ = length;
    }
  }

  void flush() { flush_({buffer_.get(), std::exchange(out_, buffer_.get())}); }

  std::unique_ptr<char[]> buffer_{new char[kChunkBytes + 8 * kLongestRun]};
  char* out_ = buffer_.get();
  ptrdiff_t column_ = 0;
  const int64_t left_;
  int64_t x_ = left_, y_;
  const Flush& flush_;
};

}  // namespace

RleBody read_rle(Store& store, std::string_view text, size_t start, std::string_view states,
                 std::string_view also_live, int64_t left, int64_t top) {
  const auto symbols = symbol_table(states, also_live);
  const ShortRuns short_runs(symbols);
  Builder builder(store);
  int64_t x = 0, y = 0, width = 0, count = 0;
  size_t last_digit = 0;
  bool counted = false, ended = false;
  for (size_t at = start; at < text.size() && !ended; ++at) {
    if (!counted && x < kWidest - Builder::kMostCells) {
      const auto stretch = short_runs.read(text, at);
      if (stretch.cells) builder.add_cells(left + x, top + y, stretch.cells);
      x += stretch.length;
      store.interrupter.tick((stretch.end - at) / 2);
      if ((at = stretch.end) == text.size()) break;
    }
    const auto letter = static_cast<uint8_t>(text[at]);
    if (const unsigned digit = letter - unsigned{'0'}; digit < 10) {
      if (count > kWidest / 10) throw TextFault{Flaw::kTooWide, at};
      count = 10 * count + digit;
      counted = true, last_digit = at;
      continue;
    }
    Symbol symbol = symbols[letter];
    if (symbol == Symbol::kUnknown) {
      symbol = symbol_of_pair(states, text.substr(at));
      if (symbol != Symbol::kUnknown) ++at;
    }
    store.interrupter.tick();
    if (symbol == Symbol::kBlank) continue;
    const int64_t length = counted ? count : 1;
    if (length == 0) throw TextFault{Flaw::kZeroCount, at};
    if (symbol == Symbol::kDead || symbol == Symbol::kLive) {
      if (x + length > kWidest) throw TextFault{Flaw::kTooWide, at};
      if (symbol == Symbol::kLive) builder.add_run(left + x, top + y, length);
      x += length;
    } else if (symbol == Symbol::kRowEnd) {
      if ((y += length) > kWidest) throw TextFault{Flaw::kTooWide, at};
      width = std::max(width, std::exchange(x, 0));
    } else if (symbol == Symbol::kEndMark) {
      ended = true;
      continue;
    } else if (symbol == Symbol::kComment && begins_line(text, at)) {
      at = std::min(text.find('\n', at), text.size());
      continue;
    } else {
      throw TextFault{Flaw::kUnknownSymbol, at};
    }
    count = 0, counted = false;
  }
  if (counted) throw TextFault{Flaw::kCountWithoutSymbol, last_digit};
  return {builder.finish(), ended, std::max(width, x), y + (x > 0)};
}

void write_rle(Store& store, Square square, int64_t left, int64_t top, bool has_states,
               const Flush& flush) {
  RleWriter writer(left, top, flush);
  auto plain = [&](int64_t x, int64_t y, int64_t length) { writer.add(x, y, length, 'b', 'o'); };
  auto states = [&](int64_t x, int64_t y, int64_t length, uint8_t state) {
    const int prefix = (state - 1) / 24;
    writer.add(x, y, length, '.', char('A' + (state - 1) % 24), char(prefix ? 'o' + prefix : 0));
  };
  has_states ? scan_runs(store, square, states) : scan_runs(store, square, plain);
  writer.finish();
}

Square read_runs(Store& store, std::span<const int64_t> runs) {
  constexpr int64_t kSide = int64_t{1} << kWidestLevel;
  Builder builder(store);
  for (int64_t last_x = 0, last_y = 0; runs.size() >= 3; runs = runs.subspan(3)) {
    const int64_t x = runs[0], y = runs[1], length = runs[2];
    require(y >= last_y && x >= (y == last_y ? last_x : 0), "runs are in reading order");
    require(y < kSide && length > 0 && length <= kSide - x, "runs are in range");
    builder.add_run(x, y, length);
    last_x = x + length, last_y = y;
  }
  return builder.finish();
}

void write_runs(Store& store, Square square, const Flush& flush) {
  std::string chunk;
  auto gather = [&](int64_t x, int64_t y, int64_t length) {
    const int64_t run[3] = {x, y, length};
    chunk.append(reinterpret_cast<const char*>(run), sizeof run);
    if (chunk.size() >= kChunkBytes) flush(std::exchange(chunk, {}));
  };
  scan_runs(store, square, gather);
  if (!chunk.empty()) flush(chunk);
}

}  // namespace hashlife
