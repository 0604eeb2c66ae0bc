// Set algebra, painting and text.
#pragma once

#include <numeric>

#include "support.hpp"
#include "walks/painting.hpp"

namespace hashlife {

void test_algebra() {
  Store store(1 << 28, 1);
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
  expect(holds(transformed(store, square, true, false, true).id, turned), "turning");
  expect(
      holds(window(store, {{square.id, kEmpty, kEmpty, kEmpty}, 6}, Bits::of(5), Bits::of(19)).id,
            moved),
      "shifting");
  const Id part =
      cropped(store, square, {Bits::of(3), Bits::of(17), Bits::of(40), Bits::of(50)}).id;
  expect(holds(part, inside), "cropping");
  expect(combined(store, {part, 6}, square, SetOperation::kUnion).id == square.id, "union");
  expect(edges(store, {part, 6})[1].low(8) == 17, "edges");
  float shares[7 * 7] = {};
  const Stretch south_east{Bits::of(32), Bits::of(59), 2, {}, 0};
  paint(store, square, 2, south_east, south_east, Grid<float>{shares, 7, 7});
  const auto corner = std::count_if(cells.begin(), cells.end(), [](const Cell& cell) {
    return std::min(cell.first, cell.second) >= 0 && std::max(cell.first, cell.second) < 4;
  });
  expect(shares[0] * 16 == static_cast<float>(corner), "painting");
  for (int pixel_level = 0; pixel_level <= 6; ++pixel_level) {
    const Bits cut = Bits::of(3 % (1 << pixel_level));
    const Stretch whole{{}, Bits::of(63), 64 >> std::max(pixel_level, kLeafLevel), cut, 1};
    std::vector<float> pixels(65 * 65);
    paint(store, square, pixel_level, whole, whole, Grid<float>{pixels.data(), 65, 65});
    const float painted = std::accumulate(pixels.begin(), pixels.end(), 0.0f);
    expect(painted * float(1 << 2 * pixel_level) == float(cells.size()), "painting off the grid");
  }
}

void test_mangled_text() {
  Store store(1 << 28, 1);
  const Square square = square_of(store, soup(24));
  std::string rle;
  write_rle(store, square, 0, 0, false, [&](std::string_view chunk) { rle += chunk; });
  expect(read_rle(store, rle, 0, "01", "", 0, 0).square.id == square.id, "RLE reads back");
  const std::string macrocell = macrocell_of(store, square) + "1 1 0 0 1\n2 0 0 0 0\n";
  const std::string pieces[] = {
      "\n", "#", "$", "!", "*", " ", "0", "1", "o", "p", "yO", "\xff", "999999999999999999"};
  int faults = 0;
  for (int round = 0; round < 6000; ++round) {
    std::string text = round % 2 ? rle : macrocell;
    for (uint64_t edits = chance() % 5; edits > 0; --edits)
      text.replace(chance() % text.size(), chance() % 3, pieces[chance() % std::size(pieces)]);
    try {
      const Square read = round % 2 ? read_rle(store, text, 0, "01", "", UINT32_MAX, 7).square
                                    : read_macrocell(store, text, 0, "01", 99).square;
      population(store, read);
    } catch (const TextFault& fault) {
      faults += fault.offset < text.size();
    }
  }
  store.check();
  expect(faults > 0 && faults < 6000, "mangled text is read or refused");
}

}  // namespace hashlife
