// The threads of one leap are its *crew*. They share a signal to stop, and the work that is on
// offer.
//
// Before a thread computes a square's result, it *claims* the square, so that no other thread will
// do the same. A claimed square is a *task*, and that thread is its *owner*. An owner offers the
// tasks that it has not begun. A thread that takes some writes their results into the store, where
// the owner looks them up as it would any result, so nothing is handed back.
//
// Some data is aligned to 64 bytes, so that it has its own cache line. A core that reads it is then
// not slowed when other cores write to the data beside it.
#pragma once

#include <algorithm>
#include <atomic>
#include <climits>
#include <vector>

#include "platform/backoff.hpp"
#include "store/node.hpp"

namespace hashlife {

// What is asked of a square. The usual question is its result. The recursion on two layers
// (layers.cpp) also asks for the result of a pair of layers, for a flow, and for a pair's union.
enum class Question : uint8_t { kResult, kLayers, kFlow, kUnion };
inline constexpr size_t kQuestionCount = 4;

// What is asked of some squares of one level, and how far they are to be advanced. A whole stride
// is 2^(level-2) generations. Any other is the length that the leap's plan sets for that level, so
// that the strides add up to the leap (see Plan, in worker.hpp).
struct Stride {
  int level;
  bool whole;
  Question question = Question::kResult;
  uint8_t axis = 0;  // Only a flow has one.

  // Tasks are ranked so that each needs only the answers to tasks of lower rank. A thread that is
  // waiting for a task can therefore take on others up to that rank, with no risk of deadlock. Rank
  // follows level, but a pair of layers needs the other answers of its own level, so it ranks just
  // above them.
  int rank() const { return 2 * level + (question == Question::kLayers ? 1 : 0); }
};

// Claimed squares, or their queries, which all take one stride.
struct Tasks {
  const Id* begin;
  const Id* end;
  Stride stride;

  size_t size() const { return static_cast<size_t>(end - begin); }

  // Removes up to `most` tasks from the front, and returns them.
  Tasks take_front(size_t most) {
    const Id* const first = begin;
    begin += std::min(most, size());
    return {first, begin, stride};
  }
};

// Why the crew has stopped, if it has. After kStreamsSeen the leap goes on in two layers, and after
// kChaosSeen it goes on in flat tiles.
enum class Stop { kNo, kFinished, kSliceEnded, kStoreFull, kStreamsSeen, kChaosSeen };

// The tasks that one thread offers. Each thread's offers have a lock of their own, so threads that
// are busy never wait for each other.
class alignas(64) Offers {
 public:
  // Puts tasks on offer, or returns false if there is no room. Other threads may now shorten
  // `tasks`. So until the owner withdraws them, it must touch them only through this class's
  // `take_front`.
  bool offer(Tasks& tasks) {
    const std::lock_guard locked(lock_);
    if (count_ == kMostOffers) return false;
    offers_[count_++] = &tasks;
    advertise();
    return true;
  }

  // Withdraws the tasks that were offered last.
  void withdraw() {
    const std::lock_guard locked(lock_);
    --count_;
    advertise();
  }

  Tasks take_front(Tasks& tasks, size_t most) {
    const std::lock_guard locked(lock_);
    const Tasks front = tasks.take_front(most);
    advertise();
    return front;
  }

  // Estimates the highest rank on offer that is at most `rank`, or gives 0 if there is none. It
  // takes no lock, and knows only the lowest and highest ranks, so the estimate may be too high.
  int best_up_to(int rank) const {
    const Ranks ranks = ranks_.load(std::memory_order_relaxed);
    return ranks.lowest <= rank ? std::min(ranks.highest, rank) : 0;
  }

  // Takes some of the highest-ranking tasks, up to a rank, and copies them to `place`. It takes
  // from the back, far from where their owner is working. `most_at_level(level)` says how many
  // tasks of a level may be taken at once.
  Tasks steal(int highest_rank, auto most_at_level, Id* place) {
    const std::lock_guard locked(lock_);
    Tasks* best = nullptr;
    for (int i = 0; i < count_; ++i) {
      const int rank = offers_[i]->stride.rank();
      if (offers_[i]->size() == 0 || rank > highest_rank) continue;
      if (!best || rank > best->stride.rank()) best = offers_[i];
    }
    if (!best) return {place, place, {}};
    const size_t count = std::min(best->size(), most_at_level(best->stride.level));
    best->end -= count;
    std::copy_n(best->end, count, place);
    advertise();
    return {place, place + count, best->stride};
  }

 private:
  static constexpr int kMostOffers = 128;

  struct alignas(8) Ranks {
    int lowest = INT_MAX, highest = 0;
  };

  // Publishes the range of ranks on offer, for `best_up_to`.
  void advertise() {
    Ranks ranks;
    for (int i = 0; i < count_; ++i) {
      if (offers_[i]->size() == 0) continue;
      const int rank = offers_[i]->stride.rank();
      ranks = {std::min(ranks.lowest, rank), std::max(ranks.highest, rank)};
    }
    ranks_.store(ranks, std::memory_order_relaxed);
  }

  std::atomic<Ranks> ranks_{Ranks{INT_MAX, 0}};
  alignas(64) SpinLock lock_;
  int count_ = 0;
  Tasks* offers_[kMostOffers];
};

class Crew {
 public:
  explicit Crew(size_t threads) : offers_(threads) {}

  Stop stop_reason() const { return stop_.load(std::memory_order_relaxed); }
  bool stopped() const { return stop_reason() != Stop::kNo; }
  // Only the first reason is kept.
  void stop(Stop reason) {
    Stop running = Stop::kNo;
    stop_.compare_exchange_strong(running, reason);
  }
  void restart() { stop_ = Stop::kNo; }

  // Held by a thread for as long as it has nothing to do.
  class Idle {
   public:
    explicit Idle(Crew& crew) : crew_(crew) { ++crew_.idle_; }
    ~Idle() { --crew_.idle_; }

   private:
    Crew& crew_;
  };
  bool anyone_idle() const { return idle_.load(std::memory_order_relaxed) > 0; }

  Offers& offers_of(size_t thread) { return offers_[thread]; }

  // The offers with the highest-ranking tasks up to a rank, or null if there are none. `thread` is
  // the one that asks. It looks first at the next thread's offers, and the first of equals wins, so
  // idle threads do not all go to the same place.
  Offers* best_offers(size_t thread, int highest_rank) {
    Offers* best = nullptr;
    int best_rank = 0;
    for (size_t turn = 1; turn <= offers_.size(); ++turn) {
      size_t other = thread + turn;
      if (other >= offers_.size()) other -= offers_.size();
      const int rank = offers_[other].best_up_to(highest_rank);
      if (rank > best_rank) {
        best = &offers_[other];
        best_rank = rank;
      }
    }
    return best;
  }

 private:
  std::vector<Offers> offers_;
  alignas(64) std::atomic<Stop> stop_{Stop::kNo};
  alignas(64) std::atomic<int> idle_{0};
};

}  // namespace hashlife
