#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <exception>
#include <expected>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include "holdfast/lock/observer.hpp"

#include "connection.hpp"
#include "dialer.hpp"
#include "scripts.hpp"

namespace holdfast::lock::detail {

struct Fault {
  std::string reason;
  bool sent = false;  // If so, the command may have run, or may yet.
};

template <class T>
using Answer = std::expected<T, Fault>;

struct Call {
  Command command;
  const Script* script = nullptr;  // What to send if Redis has forgotten the command's EVALSHA.
  bool replicated = false;         // Under Sentinel it counts only once a replica has it.
  // Optional; runs once the command is queued. True says that it has woken a thread which is about
  // to call too, so that the two commands can share a round trip.
  std::function<bool()> invite;
  // Optional; runs on the caller's thread once the command has been sent, or has failed.
  std::function<void()> meanwhile;
};

// The one command connection, shared by all threads, and its circuit breaker.
//
// A caller that finds the connection idle sends all that is queued, its own command included, and
// hands out the replies. So one thread pays for no hand-over, and many share each system call.
// If it has other work to do meanwhile, whoever needs the connection next hands them out.
// Callers never connect: after a failure they are refused until a thread of ours has reconnected.
class Link {
 public:
  Link(Dialer& dialer, Observer& observer);

  // Errors from Redis come back as faults.
  [[nodiscard]] Answer<Reply> call(Call call);

  [[nodiscard]] bool available() const noexcept { return available_; }
  // Nothing while unavailable.
  [[nodiscard]] std::optional<Address> address() const;

 private:
  struct Session {
    Connection connection;
    std::atomic<bool> has_replicas = false;
  };
  struct Pending {
    Call call;
    Reply reply;
    std::optional<Fault> fault;
    bool done = false;
    std::condition_variable changed;
  };
  // Shared, so that its caller can be woken after the mutex is released.
  using PendingPtr = std::shared_ptr<Pending>;

  // Commands that share a round trip.
  struct Flight {
    std::shared_ptr<Session> session;
    std::vector<PendingPtr> calls;
    bool asks_replicas = false;
    std::optional<Fault> fault;
  };

  void enqueue(const PendingPtr& pending, std::unique_lock<std::mutex>& lock);
  void send_queued(std::unique_lock<std::mutex>& lock);
  void hand_out_replies(std::unique_lock<std::mutex>& lock);
  void advance(Flight& flight, void (Link::*step)(Flight&) const,
               std::unique_lock<std::mutex>& lock);
  void wake_callers_but(const PendingPtr& busy);
  void send(Flight& flight) const;
  void receive(Flight& flight) const;
  void trip(const std::shared_ptr<Session>& session, const std::string& reason);

  void maintain(const std::stop_token& stop);
  void connect();
  void check_health(const std::shared_ptr<Session>& session);
  void warn_of_eviction(Connection& connection);
  void report();

  Dialer& dialer_;
  Observer& observer_;
  std::atomic<bool> available_ = false;

  mutable std::mutex mutex_;
  std::condition_variable_any state_changed_;
  std::shared_ptr<Session> session_;
  std::string reason_ = "not connected yet";
  std::deque<PendingPtr> queue_;  // At most one entry for each calling thread.
  std::optional<Flight> flight_;  // Sent, and nobody is reading its replies yet.
  bool in_use_ = false;
  bool tried_ = false;
  std::exception_ptr config_error_;

  std::optional<std::string> reported_reason_;  // Empty when available. Only for our thread.
  std::jthread thread_;
};

}  // namespace holdfast::lock::detail
