#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <thread>
#include <utility>
#include <vector>

#include "lines.hpp"
#include "protocol.hpp"

namespace holdfast::lock::detail {

// Until when a holder may trust a lease that it asked for at `sent`. The last fifth is kept back,
// for clock drift and so that the holder hears of a loss before anybody else can acquire.
[[nodiscard]] Clock::time_point trusted_until(Clock::time_point sent,
                                              std::chrono::milliseconds lease);

struct Hold {
  Holding holding;
  std::uint64_t token = 0;
  Clock::time_point since;
  Clock::time_point hung_at;
  std::shared_ptr<Place> place;  // Left at loss or release. A batch has none.

  // Set by the keeper.
  std::atomic<Clock::time_point> deadline;
  std::stop_source lost;
  Clock::time_point renew_at;
  std::uint64_t thread = 0;
};

// Looks after everything that this process has in Redis: renews it, declares it lost, releases it,
// and retries the releases that got no answer.
class Keeper {
 public:
  Keeper(Protocol& protocol, const Link& link, Observer& observer);

  [[nodiscard]] Guard keep(std::shared_ptr<Hold> hold);
  Release release(const std::shared_ptr<Hold>& hold, std::function<void()> meanwhile) noexcept;

  // Removes whatever an owner that has no guard may have left behind: keys and claims.
  void abandon(Holding holding);

  [[nodiscard]] std::optional<std::string> held_by_this_thread(Keys keys);
  void leave_thread(Hold& hold);

 private:
  using Holds = std::vector<std::shared_ptr<Hold>>;

  // A thread's sleep, which costs a wake-up only when something falls due sooner than planned.
  struct Alarm {
    void ring_by(Clock::time_point time);
    void sleep(std::unique_lock<std::mutex>& lock, const std::stop_token& stop);

    Clock::time_point at = Clock::time_point::max();
    std::condition_variable_any changed;
  };

  void renew_until(const std::stop_token& stop);
  [[nodiscard]] Holds due_for_renewal();
  void renew(const Holds& holds);
  void extend(Hold& hold, Clock::time_point sent);
  void retry_release(Holding holding);
  void release_orphans();

  void expire_until(const std::stop_token& stop);
  [[nodiscard]] bool remove(Hold& hold);
  void signal_loss(Hold& hold);

  Protocol& protocol_;
  const Link& link_;
  Observer& observer_;

  std::mutex mutex_;
  // By thread. Whoever removes a hold from here decides how it ended.
  std::map<std::pair<std::uint64_t, const Hold*>, std::shared_ptr<Hold>> holds_;
  std::deque<Holding> orphans_;
  Alarm renewal_;
  Alarm expiry_;

  // Two threads, so that a renewal stuck on the network cannot delay the news of a loss.
  std::jthread renewer_;
  std::jthread expirer_;
};

}  // namespace holdfast::lock::detail
