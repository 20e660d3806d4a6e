#pragma once

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <list>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "holdfast/lock/observer.hpp"

namespace holdfast::lock::detail {

class Place;

// The threads of this process, lined up by key in order of arrival. Only the first of a line asks
// Redis, and not while the key's holder is one of us.
class Lines {
 private:
  friend class Place;
  struct Line {
    std::list<Place*> waiting;
    std::size_t holders = 0;
    Clock::time_point hand_overs_until;
  };

  std::mutex mutex_;
  std::unordered_map<std::string, Line> lines_;
  std::uint64_t arrivals_ = 0;
};

// One acquisition's part in the lines, first as a waiter and then as a holder. Thread-safe.
//
// A waiter for several keys stands only in the line of the one that blocks it. If it stood in all,
// it would keep free keys idle, and deadlock with a holder of one that goes on to want another.
// Its claims in Redis are what keeps it from starving.
class Place {
 public:
  Place(Lines& lines, std::vector<std::string> keys);
  Place(const Place&) = delete;
  Place& operator=(const Place&) = delete;
  Place(Place&&) = delete;
  Place& operator=(Place&&) = delete;
  ~Place() { leave(); }

  [[nodiscard]] Keys keys() const { return keys_; }
  [[nodiscard]] const std::string& awaited() const { return keys_[awaited_]; }

  [[nodiscard]] bool may_ask();
  // Returns at once if there was a wake-up since `may_ask`.
  void sleep_until(Clock::time_point time);
  void wake();

  // True if that is another line than before.
  bool wait_for(std::size_t key);
  void hold();
  void leave();
  // Leaves before the release is sent, if a waiter here may take the key in the same round trip.
  [[nodiscard]] bool hand_over();

 private:
  enum class State : std::uint8_t { waiting, holding, gone };

  void join();
  void step_out();
  void advance(const std::string& key);
  [[nodiscard]] bool is_next(const Lines::Line& line) const;

  Lines& lines_;
  std::vector<std::string> keys_;
  std::size_t awaited_ = 0;
  std::uint64_t arrival_ = 0;
  std::list<Place*>::iterator position_;
  State state_ = State::waiting;
  bool woken_ = false;
  std::condition_variable changed_;
};

}  // namespace holdfast::lock::detail
