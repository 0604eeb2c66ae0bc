// The recursion on two layers, which keeps streams that pass each other in different trees.
//
// Ships go along four *axes*: across, down, and the two diagonals. One way along each is called
// *forwards*. A *lane* is a line of cells that is parallel to an axis. A square *slides* if it only
// moves along an axis, as a stream of ships does. Its *flow* says which ways it slides, if any, and
// in which lanes. Empty space slides both ways. A flow is kept in the store as if it were a leaf.
//
// A square is held as a *pair* of layers, whose union it is. Ships that go forwards are *sorted*
// into the second layer, and all else into the first. Layers are *independent* if they slide in
// opposite ways along one axis, in separate lanes. Each is then advanced alone, so their offset
// from each other makes no new squares. Other layers are *entangled*, and go through the usual
// recursion together, down to kSortingLevel. There they are united, advanced as one square, and
// sorted again.
//
// An array of n such pairs is 2n squares: all the first layers, and then all the second.
//
// As in worker.hpp, each function works on a batch, and returns false if the leap must stop. A
// `Stride` also says which question is asked: for a result, a pair's result, a flow or a union. A
// *task* is a query whose answer this thread is to compute. Local arrays are pushed on two stacks:
// `trail_` for squares that are in progress, and `scratch_` for all else.
#include "step/worker.hpp"

namespace hashlife {

// Finds each pair's result, itself a pair.
bool Worker::advance_layers(const Id* layers, size_t count, Stride stride, Id* results) {
  const Branch* const nodes = store_.branches.view().nodes;
  if (!ask_of_pairs(layers, count, stride, results)) return false;
  for (size_t i = 0; i < count; ++i) prefetch(nodes + results[i]);
  // A query's answer is only one id, so each pair was packed into one. This undoes `pack`, below.
  for (size_t i = 0; i < count; ++i) {
    const Quad& packed = nodes[results[i]].key;
    const bool is_pair = packed.ne == plan_.whole_layers_label;
    results[count + i] = is_pair ? packed.sw : kEmpty;
    results[i] = is_pair ? packed.nw : results[i];
  }
  return true;
}

// Turns each pair into one id, and stores that of pair i in `results[places[i]]`. The id is the
// first layer if the second is empty. Otherwise it is the branch {first, label, second, empty},
// which is also the query that asks for the pair's whole stride.
bool Worker::pack(const Id* layers, size_t count, const Id* places, Id* results) {
  Interner<Branch>::Batch packed(branches_);
  for (size_t i = 0; i < count; ++i) {
    if (layers[count + i] == kEmpty)
      results[places[i]] = layers[i];
    else
      packed.add({layers[i], plan_.whole_layers_label, layers[count + i], kEmpty},
                 results[places[i]]);
  }
  return finish(packed);
}

// Asks the stride's question of each pair, and leaves the queries on the trail. A trivial question
// is not asked, and kEmpty is given in place of its answer.
bool Worker::ask_of_pairs(const Id* layers, size_t count, Stride stride, Id* results) {
  const Id label = label_of(stride);
  Id* const queries = trail_.push(count);
  Interner<Branch>::Batch asked(branches_);
  for (size_t i = 0; i < count; ++i) {
    const Id first = layers[i], second = layers[count + i];
    const bool is_trivial = stride.question == Question::kUnion
                                ? first == kEmpty || second == kEmpty
                                : first == kEmpty && second == kEmpty;
    queries[i] = kEmpty;
    if (!is_trivial) asked.add({first, label, second, kEmpty}, queries[i]);
  }
  return finish(asked) && look_up(queries, count, stride, results);
}

// Computes the packed result of each task's pair. A task's north-west child is the first layer, and
// its south-west child is the second. A task's *place* is its index in the batch. The tasks stay
// where they are, and a list of their places is reordered instead.
bool Worker::solve_layers(Tasks tasks, Id* results) {
  const Branch* const nodes = store_.branches.view().nodes;
  const size_t count = tasks.size();
  const Stride stride = tasks.stride;
  const Stride plain{stride.level, stride.whole};  // This asks for the result of one square alone.
  const auto pair_at = [&](Id place) -> const Quad& { return nodes[tasks.begin[place]].key; };
  Id* const trail_top = trail_.end();

  Id* const places = scratch_.push(count);
  Id* const end = places + count;
  for (size_t i = 0; i < count; ++i) {
    places[i] = Id(i);
    const Quad& pair = pair_at(places[i]);
    prefetch(nodes + pair.nw);
    prefetch(nodes + pair.sw);
  }

  // The places are put in two groups, which are advanced in turn: the independent pairs come before
  // `entangled`, and the others from there on.
  Id* entangled = places;
  if (!bring_independent_forward(tasks, entangled, end)) return false;
  for (const auto& [first, last] : {std::pair(places, entangled), std::pair(entangled, end)}) {
    const auto pairs = static_cast<size_t>(last - first);
    if (pairs == 0) continue;
    Id* const layers = trail_.push(2 * pairs);
    Id* const later = scratch_.push(2 * pairs);
    for (size_t i = 0; i < pairs; ++i) {
      layers[i] = pair_at(first[i]).nw;
      layers[pairs + i] = pair_at(first[i]).sw;
    }
    const bool are_independent = first < entangled;
    const bool is_done = are_independent ? advance(layers, 2 * pairs, plain, later)
                                         : advance_entangled(layers, pairs, stride, later);
    if (!is_done || !pack(later, pairs, first, results)) return false;
  }
  scratch_.pop_to(places);
  trail_.pop_to(trail_top);
  return true;
}

// Advances pairs whose layers may touch.
bool Worker::advance_entangled(const Id* layers, size_t count, Stride stride, Id* results) {
  if (stride.level == kSortingLevel)
    return advance_and_sort(layers, count, {stride.level, stride.whole}, results);
  for (size_t i = 0; i < 2 * count; ++i) quads_[i] = store_.children(layers[i]);
  return solve_branches(quads_.get(), 2 * count, stride, results);
}

// Reorders the places from `begin` to `end`, and moves `begin` past those whose layers are
// independent: the second goes forwards, the first goes backwards, and they share no lane.
bool Worker::bring_independent_forward(Tasks tasks, Id*& begin, Id* end) {
  const Branch* const nodes = store_.branches.view().nodes;
  const auto pair_at = [&](Id place) -> const Quad& { return nodes[tasks.begin[place]].key; };
  Id* const second_flows = scratch_.push(2 * tasks.size());
  Id* const first_flows = second_flows + tasks.size();

  // Finds the flow of one layer of each pair, and stores it at the pair's place in `flows`.
  const auto find_flows = [&](const Id* last, Id Quad::* layer, Stride stride, Id* flows) {
    const auto count = static_cast<size_t>(last - begin);
    Id* const squares = trail_.push(count);
    Id* const found = scratch_.push(count);
    for (size_t i = 0; i < count; ++i) squares[i] = pair_at(begin[i]).*layer;
    if (!advance(squares, count, stride, found)) return false;
    for (size_t i = 0; i < count; ++i) flows[begin[i]] = found[i];
    scratch_.pop_to(found);
    return true;
  };

  // The pairs from `begin` to `end` are those that are still to be tried. A pair whose second layer
  // is empty is not tried at all.
  end = std::partition(begin, end, [&](Id place) { return pair_at(place).sw != kEmpty; });
  const int first_axis = likely_axis_;  // Ships were last seen to go along this one.
  for (int turn = 0; turn < kAxisCount && begin != end; ++turn) {
    const auto axis = static_cast<uint8_t>((first_axis + turn) % kAxisCount);
    const Stride stride{tasks.stride.level, /*whole=*/true, Question::kFlow, axis};
    if (!find_flows(end, &Quad::sw, stride, second_flows)) return false;
    const auto second = [&](Id place) { return Flow::of(store_.cells(second_flows[place])); };
    const auto goes_only_forwards = [&](Id place) { return second(place).ruled_out == kBackwards; };

    // The first layer's flow is needed only where the second layer slides forwards.
    Id* const sliding_end =
        std::partition(begin, end, [&](Id place) { return second(place).goes(kForwards); });
    if (!find_flows(sliding_end, &Quad::nw, stride, first_flows)) return false;
    begin = std::partition(begin, sliding_end, [&](Id place) {
      if (goes_only_forwards(place)) likely_axis_ = axis;
      const Flow first = Flow::of(store_.cells(first_flows[place]));
      return first.goes(kBackwards) && !first.shares_a_lane_with(second(place));
    });

    // A second layer that is seen to go one way along this axis need not be tried on the others.
    end = std::partition(begin, end, [&](Id place) { return !goes_only_forwards(place); });
  }
  scratch_.pop_to(second_flows);
  return true;
}

// Computes the flow of each task's square, which is the task's north-west child.
//
// A square slides if the nine overlapping squares of the level below all slide the same way. Four
// of those are its quarters. A square that does not slide is mostly given away by its first
// quarter, so the quarters are asked one at a time, and before the other five are made.
bool Worker::solve_flows(Tasks tasks, Id* results) {
  const Branch* const nodes = store_.branches.view().nodes;
  const size_t count = tasks.size();
  const Axis axis = kAxes[tasks.stride.axis];
  const auto quarters_of = [&](size_t i) { return nodes[nodes[tasks.begin[i]].key.nw].key; };
  if (tasks.stride.level == kBaseLevel) {
    Interner<Leaf>::Batch made(leaves_);
    for (size_t i = 0; i < count; ++i)
      made.add(motion().flow_of(quarters_of(i), axis).as_leaf(), results[i]);
    return finish(made);
  }

  Stride below = tasks.stride;
  --below.level;
  Id* const trail_top = trail_.end();
  Id* const places = scratch_.push(count);
  Id* const flows = scratch_.push(9 * count);
  size_t left = count;  // The first `left` places are those of squares that may yet slide.
  for (size_t i = 0; i < count; ++i) places[i] = Id(i);
  for (size_t quarter = 0; quarter < 4 && left; ++quarter) {
    Id* const squares = trail_.push(left);
    for (size_t i = 0; i < left; ++i) squares[i] = quarters_of(places[i]).ids()[quarter];
    if (!advance(squares, left, below, flows)) return false;
    const size_t asked = left;
    left = 0;
    for (size_t i = 0; i < asked; ++i) {
      // If the quarter does not slide, its flow is the square's too. If it does, this is replaced.
      results[places[i]] = flows[i];
      if (Flow::of(store_.cells(flows[i])).slides()) places[left++] = places[i];
    }
  }

  for (size_t i = 0; i < left; ++i) quads_[i] = quarters_of(places[i]);
  Id* const nine = trail_.push(9 * left);
  if (!overlap(quads_.get(), left, nine) || !advance(nine, 9 * left, below, flows)) return false;
  // Each of the nine numbers its lanes from its own corner, so they must be offset to the square's.
  // The nine are half their own width apart. Lanes are counted modulo 2^16, so a spacing that is a
  // multiple of that counts as 0.
  const int spacing = below.level > Flow::kLaneBits ? 0 : 1 << (below.level - 1);
  Interner<Leaf>::Batch made(leaves_);
  for (size_t i = 0; i < left; ++i) {
    FlowSum sum;
    for (int part = 0; part < 9; ++part)
      sum.add(Flow::of(store_.cells(flows[9 * i + static_cast<size_t>(part)])),
              spacing * axis.lane(part % 3, part / 3));
    made.add(sum.total().as_leaf(), results[places[i]]);
  }
  if (!finish(made)) return false;
  scratch_.pop_to(places);
  trail_.pop_to(trail_top);
  return true;
}

// Finds the union of each pair's layers.
bool Worker::unite(const Id* layers, size_t count, int level, Id* united) {
  if (level == kLeafLevel) {
    Interner<Leaf>::Batch made(leaves_);
    for (size_t i = 0; i < count; ++i) {
      Cells both = store_.cells(layers[i]);
      const Cells second = store_.cells(layers[count + i]);
      for (int y = 0; y < kLeafSide; ++y) both.rows[y] |= second.rows[y];
      made.add(both, united[i]);
    }
    return finish(made);
  }
  if (!ask_of_pairs(layers, count, {level, /*whole=*/true, Question::kUnion}, united)) return false;
  // Where one layer is empty, nothing was asked. kEmpty is 0, so `|` gives the other layer.
  for (size_t i = 0; i < count; ++i)
    if (united[i] == kEmpty) united[i] = Id{layers[i] | layers[count + i]};
  return true;
}

// Computes the union of each task's pair, by uniting its layers quarter by quarter.
bool Worker::solve_unions(Tasks tasks, Id* results) {
  const size_t count = tasks.size();
  Id* const trail_top = trail_.end();
  // Each task has four pairs of quarters, which are eight squares, and their four unions.
  Id* const quarters = scratch_.push((8 + 4) * count);
  Id* const united = quarters + 8 * count;
  for (size_t i = 0; i < count; ++i) {
    const Quad pair = store_.children(tasks.begin[i]);
    std::copy_n(store_.children(pair.nw).ids().begin(), 4, quarters + 4 * i);
    std::copy_n(store_.children(pair.sw).ids().begin(), 4, quarters + 4 * (count + i));
  }
  if (!unite(quarters, 4 * count, tasks.stride.level - 1, united) ||
      !join_quarters(united, count, results))
    return false;
  scratch_.pop_to(quarters);
  trail_.pop_to(trail_top);
  return true;
}

// Advances each pair as one square, and sorts the result into layers. Only a whole stride is
// followed by sorting. A shorter one leaves all cells in the first layer.
bool Worker::advance_and_sort(const Id* layers, size_t count, Stride plain, Id* results) {
  Id* const united = scratch_.push(count);
  if (!unite(layers, count, kSortingLevel, united)) return false;
  // `advance` may replace the squares with their queries, so it is given a copy.
  Id* const squares = trail_.push(count);
  std::copy_n(united, count, squares);
  if (!advance(squares, count, plain, results)) return false;
  std::fill_n(results + count, count, kEmpty);
  if (plain.whole) {
    for (size_t i = 0; i < count; ++i)
      if (results[i] != kEmpty && !sort(united[i], results[i], results[count + i])) return false;
  }
  scratch_.pop_to(united);
  return true;
}

// Sorts the result of `square` into layers. `first` comes in as the whole result and `second` as
// empty, and the ships that go forwards are moved from the one to the other.
bool Worker::sort(Id square, Id& first, Id& second) {
  using ResultGrid = LeafGrid<kSortingLevel - 1>;
  constexpr int kSide = ResultGrid::kSide;
  const LeafGrid<kSortingLevel> before(store_, square);
  const ResultGrid after(store_, first);

  // The leaves of the first layer, and then those of the second. Each layer's are in Z-order, in
  // which every four in a row make a square of the level above.
  Id parts[kSortedLeaves];
  bool has_ships = false;
  Interner<Leaf>::Batch made(leaves_);
  for (int i = 0; i < kSide * kSide; ++i) {
    // In that order, bits 0, 2 and 4 of a leaf's number are its x, and bits 1, 3 and 5 are its y.
    const auto even_bits = [](int n) { return (n & 1) | ((n >> 1) & 2) | ((n >> 2) & 4); };
    const int x = even_bits(i), y = even_bits(i >> 1);
    Id& stays = parts[i];
    Id& goes = parts[kSide * kSide + i];
    stays = after.ids[y][x];
    goes = kEmpty;
    if (stays == kEmpty) continue;
    Cells rest = store_.cells(stays);
    // The result is the square's central half, so in `before` this leaf is kSide / 2 further in.
    const Cells ships = motion().forward_ships(rest, before, kSide / 2 + x, kSide / 2 + y);
    if (ships.empty()) continue;
    has_ships = true;
    if (ships == rest) {
      std::swap(stays, goes);
      continue;
    }
    for (int row = 0; row < kLeafSide; ++row) rest.rows[row] ^= ships.rows[row];
    made.add(rest, stays);
    made.add(ships, goes);
  }
  if (!has_ships) return true;
  if (!finish(made)) return false;
  // The parts are joined in fours, level by level, until only the two layers are left.
  for (size_t count = kSortedLeaves / 4; count >= 2; count /= 4)
    if (!join_quarters(parts, count, parts)) return false;
  first = parts[0];
  second = parts[1];
  return true;
}

}  // namespace hashlife
