// Sets of places in and around one small tile, with a bit for each place.
//
// A tile's *window* is the tile with a margin of one cell, and so has the neighbourhoods of all its
// cells. The tile's own rows and columns are those numbered from 1 to 28 in the window.
//
// The nine tiles that a window lies on are numbered like the bits of a neighbourhood. From 8 down,
// they are NW N NE W centre E SW S SE. Such a number is called a *way*.
#pragma once

#include <cstring>

#include "ash/points.hpp"
#include "leaf/small_tile.hpp"

namespace hashlife {

inline constexpr int kWays = 9;

// The offset from the centre that a way stands for.
constexpr Point offset_of(int way) { return {1 - way % 3, 1 - way / 3}; }
constexpr int opposite_of(int way) { return kWays - 1 - way; }

struct alignas(16) Window {
  static constexpr int kFirst = 1;
  static constexpr int kLast = SmallTile::kSide;
  static constexpr uint32_t kOwnColumns = ((1u << SmallTile::kSide) - 1) << kFirst;

  // Bit x of row y is the place (x, y). The last two rows are always empty. They are there so that
  // the compiler can turn each loop over the rows into a few steps on whole vectors.
  static constexpr int kRows = 32;
  uint32_t rows[kRows];

  // An empty window. It is cleared a vector at a time, as GCC would otherwise choose an instruction
  // that is several times slower for so few bytes.
  Window() {
    using Vector = uint32_t __attribute__((vector_size(16)));
    const Vector zero{};
#pragma GCC unroll 8
    for (int y = 0; y < kRows; y += 4) std::memcpy(rows + y, &zero, sizeof zero);
  }

  bool has(int x, int y) const { return (rows[y] >> x) & 1; }
  bool is_empty() const { return columns() == 0; }

  // A bit for each column that has any of the places.
  uint32_t columns() const {
    uint32_t any = 0;
    for (const uint32_t row : rows) any |= row;
    return any;
  }

  // Calls `visit(x, y)` for each place.
  void each_place(auto visit) const {
    uint32_t used_rows = 0;
    for (int y = 0; y < kRows; ++y) used_rows |= rows[y] != 0 ? 1u << y : 0;
    each_bit(used_rows, [&](int y) { each_bit(rows[y], [&](int x) { visit(x, y); }); });
  }

  Window& operator|=(const Window& other) {
    for (int y = 0; y < kRows; ++y) rows[y] |= other.rows[y];
    return *this;
  }

  Window operator&(const Window& other) const {
    Window both;
    for (int y = 0; y < kRows; ++y) both.rows[y] = rows[y] & other.rows[y];
    return both;
  }

  Window operator^(const Window& other) const {
    Window either;
    for (int y = 0; y < kRows; ++y) either.rows[y] = rows[y] ^ other.rows[y];
    return either;
  }

  // For places within the tile, this has a bit for the way to each tile whose window has some.
  uint32_t viewers() const {
    // The three bits for a row of tiles, given the columns that have places in its view.
    const auto row_of_viewers = [](uint32_t columns) {
      const uint32_t west = (columns >> kFirst) & 1;
      const uint32_t middle = columns != 0 ? 1 : 0;
      const uint32_t east = (columns >> kLast) & 1;
      return (west << 2) | (middle << 1) | east;
    };
    return (row_of_viewers(rows[kFirst]) << 6) | (row_of_viewers(columns()) << 3) |
           row_of_viewers(rows[kLast]);
  }

  // Adds the places of the tile that lies some way from this one, as far as they are in view.
  void add_from(int way, const Window& other) {
    const Point offset = offset_of(way);
    const auto in_view = [&](uint32_t row) {
      if (offset.x < 0) return (row >> kLast) & 1;
      if (offset.x > 0) return ((row >> kFirst) & 1) << (kLast + 1);
      return row;
    };
    if (offset.y < 0)
      rows[kFirst - 1] |= in_view(other.rows[kLast]);
    else if (offset.y > 0)
      rows[kLast + 1] |= in_view(other.rows[kFirst]);
    else
      for (int y = 0; y < kRows; ++y) rows[y] |= in_view(other.rows[y]);
  }

  // The *reach* is the tile's own places that have any of these in their neighbourhoods. Only those
  // cells of a neighbourhood count which have a bit in `neighbours`.
  Window reach(uint32_t neighbours) const {
    uint32_t counted_columns[kWays];
    for (int way = 0; way < kWays; ++way)
      counted_columns[way] = (neighbours >> way) & 1 ? kOwnColumns : 0;
    const auto reach_of_row = [&](uint32_t row, int east_way) {
      return ((row >> 1) & counted_columns[east_way]) | (row & counted_columns[east_way + 1]) |
             ((row << 1) & counted_columns[east_way + 2]);
    };
    Window reach;
    for (int y = kFirst; y <= kLast; ++y)
      reach.rows[y] =
          reach_of_row(rows[y - 1], 6) | reach_of_row(rows[y], 3) | reach_of_row(rows[y + 1], 0);
    return reach;
  }

  // All of the tile's own places.
  static Window whole_tile() {
    Window whole;
    for (int y = kFirst; y <= kLast; ++y) whole.rows[y] = kOwnColumns;
    return whole;
  }
};

}  // namespace hashlife
