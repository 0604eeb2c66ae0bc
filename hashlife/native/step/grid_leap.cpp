
#include "step/tile_leap.hpp"
#include "store/states.hpp"

namespace hashlife {
namespace {

constexpr int64_t kFar = int64_t{1} << 62;
constexpr uint64_t kTidyGenerations = 64;

struct Copy {
  int64_t x, y;
  uint16_t bits;  // Four to a row.
};

// The part of a tile's side, from `corner`, that lies between two places.
std::pair<int, int> overlap(int64_t corner, int64_t first, int64_t end) {
  const auto within = [&](int64_t at) {
    return int(std::clamp<int64_t>(at - corner, 0, kTileSide));
  };
  return {within(first), within(end)};
}

// The bits of a tile's row that lie in a rectangle.
uint64_t columns_in(Field::Rectangle part, int64_t tile_left) {
  const auto [first, last] = overlap(tile_left, part.left, part.right);
  return (uint64_t{1} << last) - (uint64_t{1} << first);
}

// A cell is `side` bits wide.
Field::Rectangle in_bits(Field::Rectangle cells, int side) {
  return {side * cells.left, side * cells.top, side * cells.right, side * cells.bottom};
}

bool has_cells(Field& field, Field::Rectangle part) {
  if (part.left >= part.right) return false;
  uint64_t seen = 0;
  field.edit(part, [&](const Tile& tile, int64_t left, int64_t top) {
    const uint64_t columns = columns_in(part, left);
    for (auto [y, end] = overlap(top, part.top, part.bottom); y < end; ++y)
      seen |= tile.rows[y] & columns;
    return false;
  });
  return seen != 0;
}

void clear(Field& field, Field::Rectangle part) {
  field.edit(part, [&](Tile& tile, int64_t left, int64_t top) {
    const uint64_t columns = columns_in(part, left);
    uint64_t lost = 0;
    for (auto [y, end] = overlap(top, part.top, part.bottom); y < end; ++y)
      lost |= tile.rows[y] & columns, tile.rows[y] &= ~columns;
    return lost != 0;
  });
}

void copy_across(Field& field, const Seam& seam, int side, std::vector<Copy>& copies) {
  const auto [a, b, u, c, d, v] = seam.map;
  const Field::Rectangle part = in_bits(seam.cells, side);
  copies.clear();
  field.edit(part, [&](const Tile& tile, int64_t left, int64_t top) {
    for (auto [y, bottom] = overlap(top, part.top, part.bottom); y < bottom; y += side)
      for (auto [x, right] = overlap(left, part.left, part.right); x < right; x += side) {
        uint16_t bits = 0;
        for (int row = 0; row < side; ++row)
          bits |= (tile.rows[y + row] >> x & ((1 << side) - 1)) << kBlockSide * row;
        if (bits) copies.push_back({left + x, top + y, bits});
      }
    return false;
  });
  for (const Copy& copy : copies) {
    int64_t x = a * copy.x + b * copy.y + u * side, y = c * copy.x + d * copy.y + v * side;
    Tile& tile = field.tile_to_change(x, y);
    for (int row = 0; row < side; ++row)
      tile.rows[y + row] |= uint64_t{copy.bits >> kBlockSide * row & 15u} << x;
  }
}

}  // namespace

SteppedGrid stepped_on_grid(Store& store, Square centred, const VectorPath& path,
                            std::array<const Rule*, 2> rules, Field::Rectangle grid,
                            std::span<const Seam> seams, Field::Rectangle watched,
                            uint64_t generations) try {
  const int side = rules[0]->has_states() ? kBlockSide : 1;
  Loan loan(store);
  Field field(store, centred, 1, TileLeap::most_bytes(store));
  std::vector<Copy> copies;
  for (uint64_t age = 0; age < generations; ++age) {
    for (const Seam& seam : seams) copy_across(field, seam, side, copies);
    // The second step only takes the cells back to the first phase.
    Tally tally;
    for (int phase = 0; phase < 2; ++phase) {
      if (!age || (!phase && rules[0] != rules[1])) field.stir(phase);
      field.grow(phase);
      field.step({rules[age % 2], &path, phase, phase ? 0 : side, nullptr}, 0,
                 field.visited_count(), tally);
    }
    clear(field, {-kFar, -kFar, side * grid.left, kFar});
    clear(field, {side * grid.right, -kFar, kFar, kFar});
    clear(field, {-kFar, -kFar, kFar, side * grid.top});
    clear(field, {-kFar, side * grid.bottom, kFar, kFar});
    if (age % kTidyGenerations == kTidyGenerations - 1) field.grow(0), field.tidy();
    loan.raise_to(field.bytes());
    store.interrupter.tick(4 * tally.tiles + field.patch_count() + 16);
    if (has_cells(field, in_bits(watched, side))) return {field.square(store), age + 1};
  }
  return {field.square(store), generations};
} catch (const std::bad_alloc&) {
  throw OutOfMemory{};
}

}  // namespace hashlife
