// Set algebra, painting and text.
#pragma once

#include <numeric>

#include "support.hpp"
#include "walks/gatherer.hpp"
#include "walks/painting.hpp"

namespace hashlife {

void test_algebra() {
  Store store(kAmpleBytes, 1);
  const CellSet cells = soup(60);
  const Square square = square_of(store, cells);
  CellSet turned, moved, inside;
  for (const auto& [y, x] : cells) {
    turned.insert({-1 - x, y});
    if (x - 5 >= -32 && y - 19 >= -32) moved.insert({y - 19, x - 5});
    if (x >= -29 && x <= 8 && y >= -15 && y <= 18) inside.insert({y, x});
  }
  const auto holds = [&](Id id, const CellSet& expected) {
    return cells_of(store, {id, square.level}) == expected;
  };
  const Square transposed = transformed(store, square, /*transpose=*/true, /*mirror_x=*/false,
                                        /*mirror_y=*/true);
  expect(holds(transposed.id, turned), "turning");
  const Four alone{{square.id, kEmpty, kEmpty, kEmpty}, square.level};
  expect(holds(cutout(store, alone, Bits::of(5), Bits::of(19)).id, moved), "shifting");
  const Square part =
      cropped(store, square, {Bits::of(3), Bits::of(17), Bits::of(40), Bits::of(50)});
  expect(holds(part.id, inside), "cropping");
  expect(combined(store, part, square, SetOperation::kUnion).id == square.id, "union");
  const auto [left, top, right, bottom] = edges(store, part);
  expect(top.low(8) == 17, "edges");
}

void test_painting() {
  Store store(kAmpleBytes, 1);
  const CellSet cells = soup(60);
  const Square square = square_of(store, cells);

  // The first pixel of this picture is the 4x4 cells south-east of the centre.
  float shares[7 * 7] = {};
  const ShownRange south_east{
      .first = Bits::of(32), .last = Bits::of(59), .units = 2, .cut = {}, .pixel = 0};
  paint(store, square, 2, south_east, south_east, Grid<float>{shares, 7, 7});
  const auto in_first_pixel = std::count_if(cells.begin(), cells.end(), [](const Cell& cell) {
    const auto [y, x] = cell;
    return 0 <= x && x < 4 && 0 <= y && y < 4;
  });
  expect(shares[0] * 16 == static_cast<float>(in_first_pixel), "painting");

  for (int pixel_level = 0; pixel_level <= 6; ++pixel_level) {
    const ShownRange whole{.first = {},
                           .last = Bits::of(63),
                           .units = 64 >> std::max(pixel_level, kLeafLevel),
                           .cut = Bits::of(3 % (1 << pixel_level)),
                           .pixel = 1};
    std::vector<float> pixels(65 * 65);
    paint(store, square, pixel_level, whole, whole, Grid<float>{pixels.data(), 65, 65});
    const float painted = std::accumulate(pixels.begin(), pixels.end(), 0.0f);
    expect(painted * float(1 << 2 * pixel_level) == float(cells.size()),
           "pixels that cut through squares hold every cell");
  }
}

// The arrangements of some cells, but for the empty one. They are numbered as in `naive`.
void add_arrangements(const CellSet& cells, std::set<int>& arrangements) {
  std::map<Cell, int> around;
  for (const auto& [y, x] : cells)
    for (int bit = 0; bit < 9; ++bit) around[{y + bit / 3 - 1, x + bit % 3 - 1}] += 1 << bit;
  for (const auto& [cell, arrangement] : around) arrangements.insert(arrangement);
}

void test_gathering() {
  for (int round = 0; round < 8; ++round) {
    Store store(kAmpleBytes, 1);
    const std::string table = some_table(round);
    const auto gatherer = std::make_unique<Gatherer>(table, 2, std::vector<uint8_t>{1});
    CellSet cells = soup(5);
    std::set<int> expected{0};
    for (int generations_log2 = 0; generations_log2 <= 4; ++generations_log2) {
      if (chance() % 2) store.collect();
      const Square square = square_of(store, cells);
      const Square later =
          store.with_room([&] { return gatherer->leap(store, square, generations_log2, false); });
      for (int age = 0; age < 1 << generations_log2; ++age) {
        add_arrangements(cells, expected);
        cells = naive(cells, table, 1);
      }
      std::set<int> gathered{0};
      for (const int arrangement : gatherer->gathered()) gathered.insert(arrangement);
      expect(cells_of(store, later) == cells, "a gathering leap lands as the naive Life does");
      expect(gathered == expected, "it gathers just the arrangements that occur");
    }
  }
}

void test_mangled_text() {
  constexpr int kRounds = 6000;
  Store store(kAmpleBytes, 1);
  const Square square = square_of(store, soup(24));
  std::string rle;
  write_rle(store, square, 0, 0, /*has_states=*/false,
            [&](std::string_view chunk) { rle += chunk; });
  expect(read_rle(store, rle, 0, "01", 0, 0).square.id == square.id, "RLE reads back");
  const std::string macrocell = macrocell_of(store, square) + "1 1 0 0 1\n2 0 0 0 0\n";
  const std::string pieces[] = {
      "\n", "#", "$", "!", "*", " ", "0", "1", "o", "p", "yO", "\xff", "999999999999999999"};
  int faults = 0;
  for (int round = 0; round < kRounds; ++round) {
    const bool is_rle = round % 2;
    std::string text = is_rle ? rle : macrocell;
    for (uint64_t edits = chance() % 5; edits > 0; --edits)
      text.replace(chance() % text.size(), chance() % 3, pieces[chance() % std::size(pieces)]);
    try {
      const Square read = is_rle ? read_rle(store, text, 0, "01", UINT32_MAX, 7).square
                                 : read_macrocell(store, text, 0, "01", 99).square;
      population(store, read);
    } catch (const TextFault& fault) {
      if (fault.offset < text.size()) ++faults;
    }
  }
  store.check();
  expect(faults > 0 && faults < kRounds, "mangled text is read or refused");
}

}  // namespace hashlife
