// The bulk of the two large file formats: RLE's runs and macrocell's node lines.
// Headers, and the wording of every fault, are Python's.
#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "store/store.hpp"

namespace hashlife {

// What is wrong with a text.
enum class Flaw {
  // In RLE:
  kUnknownSymbol,
  kZeroCount,
  kCountWithoutSymbol,
  kTooWide,  // The places do not fit in 64 bits, so Python reads the runs instead.
  // In macrocell:
  kUnknownLine,
  kLargeLeaf,
  kUndefinedNode,
  kWrongLevel,
  kTooDeep,
  kUnknownState,
};

struct TextFault {
  Flaw flaw;
  size_t offset;
};

struct RleBody {
  Square square;
  bool has_end_mark;
  int64_t width, height;  // Of all that was written, dead cells included.
};

// Reads runs up to the end mark, putting the first cell at (x, y), both below 2^32.
// `states[n]` is '1' if cell state n is to be read as live. The letters in `also_live` are read as
// live too.
RleBody read_rle(Store& store, std::string_view text, size_t start, std::string_view states,
                 std::string_view also_live, int64_t x, int64_t y);

// A writer hands over its text in chunks of about this size.
inline constexpr size_t kChunkBytes = 1 << 18;
using Flush = std::function<void(std::string_view)>;

// Writes runs and the end mark, taking (left, top) of the square as the first cell.
void write_rle(Store& store, Square square, int64_t left, int64_t top, bool has_states,
               const Flush& flush);

// These two read and write runs as binary: three 64-bit integers each, for x, y and length.
Square read_runs(Store& store, std::span<const int64_t> runs);
void write_runs(Store& store, Square square, const Flush& flush);

struct MacrocellBody {
  Square square;  // Centred as the file's root is.
  size_t unused_nodes;
};

// Reads node lines, from `start` to the end. `states[n]` is '1' if cell state n is to be read as
// live.
MacrocellBody read_macrocell(Store& store, std::string_view text, size_t start,
                             std::string_view states, int highest_level);

// Writes node lines. The same cells always give the same lines, in the same chunks.
void write_macrocell(Store& store, Square square, const Flush& flush, bool has_states = false);

}  // namespace hashlife
