// Memory that runs out, is lent or is moved, and a very deep tree.
#pragma once

#include "support.hpp"

namespace hashlife {

void test_out_of_memory() {
  Store store(64 * kKiB, 2);
  Leaper leaper(store, best_path());
  const CellSet cells = soup(64);
  const Square start = square_of(store, cells);
  const Pin pin = store.roots.pin(start.id);
  bool refused = false;
  try {
    advanced(store, leaper, start, Rule(counting_table(0b100, 0)), Bits::of(4000), 16);
  } catch (const OutOfMemory&) {
    refused = true;
  }
  store.interrupter.check = nullptr;
  store.check();
  expect(refused && cells_of(store, {*pin, start.level}) == cells, "running out loses nothing");
}

void test_loans() {
  Store store(8 * kMiB, 1);
  const CellSet cells = soup(400);
  const Square square = square_of(store, cells);
  const Pin pin = store.roots.pin(square.id);
  for (int garbage = 0; garbage < 40; ++garbage) square_of(store, soup(400));
  size_t borrowed = 0;
  try {
    for (;; borrowed += kMiB / 8) store.with_room([&] { store.borrow(kMiB / 8); });
  } catch (const OutOfMemory&) {
    // The most that can be borrowed is the limit and the 48 MiB that are free, less the nodes.
  }
  expect(borrowed > 55 * kMiB && borrowed < 56 * kMiB, "a loan may take what the nodes leave");
  expect(store.collections() > 0 && store.resident_bytes() < kMiB / 4, "the tables make way");
  const auto count = [&] { return distinct_nodes(store, {*pin, square.level}); };
  store.borrow(8 * kMiB);
  expect(store.at_any_cost(count) == store.node_count(), "counting works in a full store");
  store.repay(borrowed + 8 * kMiB);
  store.check();
  expect(cells_of(store, {*pin, square.level}) == cells, "a loan loses no cell");
}

// A mapping is moved while it is small or outgrows its reservation, and is otherwise resized in
// place.
void test_mapping() {
  constexpr size_t kMostBytes = 8 * kMiB;
  Mapping mapping;
  for (const size_t kib : {5, 70, 9, 3000, 8000, 2500, 6000, 11000, 4000, 600, 5000}) {
    const size_t before = mapping.bytes();
    mapping.resize(kib * kKiB, kMostBytes);
    char* const first = mapping.as<char>();
    char* const fresh = first + std::min(before, mapping.bytes());
    char* const end = first + mapping.bytes();
    const bool keeps_content = std::count(first, fresh, 1) == fresh - first;
    const bool gains_zeros = std::count(fresh, end, 0) == end - fresh;
    expect(mapping.bytes() >= kib * kKiB && keeps_content && gains_zeros,
           "a mapping keeps its content, and gains only zeros");
    std::fill(first, end, 1);
  }
}

void test_deep_tree() {
#ifdef __SANITIZE_THREAD__
  // This sanitizer keeps every call stack it meets, which takes 9 GB at 5,000 levels.
  constexpr int kLevel = 500;
#else
  constexpr int kLevel = 5000;
#endif
  Store store(kAmpleBytes, 2);
  Leaper leaper(store, best_path());
  Bits less_one;
  for (int bit = 0; bit < kLevel - 3; ++bit)
    if (chance() % 2) less_one.set(bit);
  const Rule life(kLife);
  const Square far = advanced(store, leaper, square_of(store, kGlider), life, less_one, kLevel);
  const Square layered =
      advanced(store, leaper, square_of(store, kGlider), life, less_one, kLevel, Method::kLayers);
  expect(layered.id == far.id, "layers go as deep");
  const std::string text = macrocell_of(store, far);
  expect(population(store, far) == 5, "a glider is five cells for ever");
  expect(read_macrocell(store, text, 0, "01", kLevel).square.id == far.id,
         "a deep tree reads back");
}

}  // namespace hashlife
