#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <thread>
#include <unordered_map>
#include <vector>

#include "holdfast/lock/watch.hpp"

#include "link.hpp"

namespace holdfast::lock::detail {

// Interrupts a thread that sleeps in poll().
class Doorbell {
 public:
  Doorbell();
  Doorbell(const Doorbell&) = delete;
  Doorbell& operator=(const Doorbell&) = delete;
  Doorbell(Doorbell&&) = delete;
  Doorbell& operator=(Doorbell&&) = delete;
  ~Doorbell();

  void ring() const;
  // Returns when the bell has rung, the socket (-1 for none) is readable or the time is up.
  // True if the socket is readable.
  [[nodiscard]] bool wait(int socket, std::chrono::milliseconds limit) const;

 private:
  int descriptor_;
};

// The one pub/sub connection, for any number of channels. It follows the link from server to
// server; while it has no connection, watches are silent and their owners poll.
class Subscriber {
 public:
  Subscriber(const Dialer& dialer, const Link& link, Observer& observer);

  Watch watch(std::string channel, std::function<void()> callback);
  void await_callbacks();

 private:
  using Callback = std::shared_ptr<const std::function<void()>>;
  struct Channel {
    std::map<std::uint64_t, Callback> watchers;
    std::uint64_t last_called = 0;  // Watchers with a higher id are owed their first call.
    bool requested = false;
    bool confirmed = false;
  };

  void unwatch(const std::string& channel, std::uint64_t id);
  void mark_changed(const std::string& channel);

  void run(const std::stop_token& stop);
  void serve(Connection& connection, const std::stop_token& stop);
  void forget_subscriptions();
  void send_changes(Connection& connection);
  void handle(const redisReply& reply);
  void call_watchers(const std::string& channel, bool only_new);

  const Dialer& dialer_;
  const Link& link_;
  Observer& observer_;
  bool warned_ = false;
  Doorbell doorbell_;

  std::mutex calling_;  // Held while callbacks run; taken before mutex_.
  std::mutex mutex_;
  std::unordered_map<std::string, Channel> channels_;
  std::vector<std::string> changed_;
  std::uint64_t last_id_ = 0;

  std::jthread thread_;
};

}  // namespace holdfast::lock::detail
