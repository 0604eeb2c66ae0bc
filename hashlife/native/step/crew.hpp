// What the threads of one leap share: the word to stop, and work on offer.
//
// A thread offers the squares that it has claimed but not begun. Whoever takes some writes their
// results into the store, where the owner looks for them like any other, so nothing is handed back.
#pragma once

#include <algorithm>
#include <atomic>
#include <climits>

#include "platform/backoff.hpp"
#include "store/node.hpp"

namespace hashlife {

// What is asked of a square. All but the first serve the recursion on two layers (layers.cpp).
enum class Question : uint8_t { kResult, kLayers, kFlow, kUnion };
inline constexpr size_t kQuestionCount = 4;

// How far squares of one level are to be advanced: by their whole 2^(level-2) generations, or by
// that level's part of the leap.
struct Stride {
  int level;
  bool whole;
  Question question = Question::kResult;
  uint8_t axis = 0;  // Only a flow has one.

  // An answer needs only answers of lower rank.
  int rank() const { return 2 * level + (question == Question::kLayers); }
};

struct Tasks {
  const Id* begin;
  const Id* end;
  Stride stride;

  size_t size() const { return static_cast<size_t>(end - begin); }
  Tasks take_front(size_t most) {
    const Id* const first = begin;
    begin += std::min(most, size());
    return {first, begin, stride};
  }
};

enum class Stop { kNo, kFinished, kSliceEnded, kStoreFull, kStreamsSeen, kChaosSeen };

class Crew {
 public:
  Stop stop_reason() const { return stop_.load(std::memory_order_relaxed); }
  bool stopped() const { return stop_reason() != Stop::kNo; }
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

  // Until it withdraws them, the owner touches its tasks only through `take_front`.
  bool offer(Tasks& tasks) {
    const Locked locked(*this);
    if (count_ == kMostOffers) return false;
    offers_[count_++] = &tasks;
    advertise();
    return true;
  }

  void withdraw(Tasks& tasks) {
    const Locked locked(*this);
    count_ = static_cast<int>(std::remove(offers_, offers_ + count_, &tasks) - offers_);
    advertise();
  }

  Tasks take_front(Tasks& tasks, size_t most) {
    const Locked locked(*this);
    const Tasks front = tasks.take_front(most);
    advertise();
    return front;
  }

  bool has_offer(int highest_rank) const {
    return lowest_offer_.load(std::memory_order_relaxed) <= highest_rank;
  }

  // Copies into `place` some of the largest tasks up to a rank. It takes from the back, far from
  // where their owner is working.
  template <class Most>
  Tasks steal(int highest_rank, Most most_at_level, Id* place) {
    const Locked locked(*this);
    Tasks* best = nullptr;
    for (int i = 0; i < count_; ++i) {
      const int rank = offers_[i]->stride.rank();
      if (offers_[i]->size() && rank <= highest_rank && (!best || rank > best->stride.rank()))
        best = offers_[i];
    }
    if (!best) return {place, place, {}};
    const size_t count = std::min(best->size(), most_at_level(best->stride.level));
    best->end -= count;
    std::copy_n(best->end, count, place);
    advertise();
    return {place, place + count, best->stride};
  }

 private:
  static constexpr int kMostOffers = 256;

  class Locked {
   public:
    explicit Locked(Crew& crew) : flag_(crew.locked_) {
      for (Backoff backoff; flag_.exchange(true, std::memory_order_acquire);) backoff.wait();
    }
    ~Locked() { flag_.store(false, std::memory_order_release); }

   private:
    std::atomic<bool>& flag_;
  };

  void advertise() {
    int lowest = INT_MAX;
    for (int i = 0; i < count_; ++i)
      if (offers_[i]->size()) lowest = std::min(lowest, offers_[i]->stride.rank());
    lowest_offer_.store(lowest, std::memory_order_relaxed);
  }

  alignas(64) std::atomic<Stop> stop_{Stop::kNo};
  alignas(64) std::atomic<int> idle_{0};
  alignas(64) std::atomic<int> lowest_offer_{INT_MAX};
  alignas(64) std::atomic<bool> locked_{false};
  int count_ = 0;
  Tasks* offers_[kMostOffers];
};

}  // namespace hashlife
