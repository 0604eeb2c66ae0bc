// The kernel without Python, for the sanitizers: more threads than cores, tiny stores, leaps cut
// into the shortest slices, interruptions in mid-collection, deep trees and mangled text.
#include "test_ash.hpp"
#include "test_cubes.hpp"
#include "test_layers.hpp"
#include "test_leaps.hpp"
#include "test_mosaic.hpp"
#include "test_store.hpp"
#include "test_tables.hpp"
#include "test_walks.hpp"

int main() {
  using namespace hashlife;
  test_rules_against_naive();
  test_states();
  test_tables();
  test_growing_tree();
  test_small_tiles();
  test_small_tiles_of_states();
  test_ash();
  test_mosaics();
  test_counting();
  test_threads_and_collections();
  test_short_results();
  test_tiles();
  test_cubes_against_naive();
  test_cubes_of_states();
  test_cubes_in_a_tiny_store();
  test_cubes_that_lose_their_memo();
  test_layers();
  test_flows();
  test_out_of_memory();
  test_loans();
  test_mapping();
  test_deep_tree();
  test_algebra();
  test_gathering();
  test_painting();
  test_mangled_text();
  std::printf("kernel: %d passed, %d failed\n", passed, failed);
  return failed != 0;
}
