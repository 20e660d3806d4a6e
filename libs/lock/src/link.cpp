#include "link.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

namespace holdfast::lock::detail {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t pipeline_limit = 256;
constexpr auto invitation_time = 1ms;
constexpr auto reconnect_interval = 100ms;
constexpr auto health_interval = 1s;

// Errors that concern the server as a whole, rather than one command.
bool is_outage(const redisReply& reply) {
  static constexpr auto codes = std::to_array<std::string_view>(
      {"BUSY", "LOADING", "MASTERDOWN", "MISCONF", "NOAUTH", "NOREPLICAS", "OOM", "READONLY"});
  return std::ranges::contains(codes, error_code(reply));
}

void spell_out_script(Call& call) {
  call.command[0] = "EVAL";
  call.command[1] = call.script->source;
}

bool lists_replicas(const redisReply& role) {
  if (text(element(role, 0)) != "master") throw ConnectionError{"the primary became a replica"};
  return element(role, 2).elements > 0;
}

}  // namespace

Link::Link(Dialer& dialer, Observer& observer)
    : dialer_(dialer),
      observer_(observer),
      thread_([this](const std::stop_token& stop) { maintain(stop); }) {
  std::unique_lock lock{mutex_};
  state_changed_.wait_for(lock, 4 * dialer_.timeout(), [this] { return tried_; });
  if (config_error_) std::rethrow_exception(config_error_);
}

std::optional<Address> Link::address() const {
  const std::scoped_lock lock{mutex_};
  return session_ ? std::optional{session_->connection.address()} : std::nullopt;
}

Answer<Reply> Link::call(Call call) {
  std::function<void()> meanwhile = std::exchange(call.meanwhile, nullptr);
  // Nobody may be there to send it again, should Redis have forgotten the script.
  if (meanwhile && call.script != nullptr) spell_out_script(call);
  const auto pending = std::make_shared<Pending>(std::move(call));
  std::unique_lock lock{mutex_};
  enqueue(pending, lock);
  while (!pending->done) {
    if (in_use_) {
      pending->changed.wait(lock);
    } else if (!flight_) {
      send_queued(lock);
    } else if (meanwhile && std::ranges::contains(flight_->calls, pending)) {
      wake_callers_but(pending);
      lock.unlock();
      std::exchange(meanwhile, nullptr)();
      lock.lock();
    } else {
      hand_out_replies(lock);
    }
  }
  // Our own call may have failed in the queue while we were sending those of others.
  if (flight_ && !in_use_) wake_callers_but(pending);
  lock.unlock();
  if (meanwhile) meanwhile();

  if (pending->fault) return std::unexpected{std::move(*pending->fault)};
  if (pending->reply->type == REDIS_REPLY_ERROR) {
    return std::unexpected{Fault{.reason = std::string{text(*pending->reply)}, .sent = true}};
  }
  return std::move(pending->reply);
}

void Link::enqueue(const PendingPtr& pending, std::unique_lock<std::mutex>& lock) {
  if (!session_) {
    pending->fault = Fault{.reason = reason_};
    pending->done = true;
    return;
  }
  queue_.push_back(pending);
  if (!pending->call.invite) return;
  lock.unlock();
  const bool invited = pending->call.invite();
  lock.lock();
  if (invited && !pending->done) pending->changed.wait_for(lock, invitation_time);
}

void Link::send_queued(std::unique_lock<std::mutex>& lock) {
  const auto end = queue_.begin() + std::min<std::ptrdiff_t>(std::ssize(queue_), pipeline_limit);
  Flight flight{.session = session_, .calls = {queue_.begin(), end}};
  queue_.erase(queue_.begin(), end);
  advance(flight, &Link::send, lock);
  flight_ = std::move(flight);
}

void Link::hand_out_replies(std::unique_lock<std::mutex>& lock) {
  Flight flight = *std::exchange(flight_, std::nullopt);
  if (!flight.fault) advance(flight, &Link::receive, lock);
  for (const PendingPtr& pending : flight.calls) {
    pending->fault = flight.fault;
    pending->done = true;
  }
  const PendingPtr next_sender = queue_.empty() ? nullptr : queue_.front();
  lock.unlock();
  // The next sender first, so that Redis has work while the others wake.
  if (next_sender) next_sender->changed.notify_one();
  for (const PendingPtr& pending : flight.calls) pending->changed.notify_one();
  lock.lock();
}

void Link::advance(Flight& flight, void (Link::*step)(Flight&) const,
                   std::unique_lock<std::mutex>& lock) {
  in_use_ = true;
  lock.unlock();
  try {
    (this->*step)(flight);
  } catch (const std::exception& error) {
    flight.fault = Fault{.reason = error.what(), .sent = true};
    trip(flight.session, flight.fault->reason);
  }
  lock.lock();
  in_use_ = false;
}

// Any of them may be the only one that is waiting rather than busy with its own work.
void Link::wake_callers_but(const PendingPtr& busy) {
  if (!queue_.empty()) queue_.front()->changed.notify_one();
  for (const PendingPtr& pending : flight_->calls) {
    if (pending != busy) pending->changed.notify_one();
  }
}

void Link::send(Flight& flight) const {
  Connection& connection = flight.session->connection;
  for (const PendingPtr& pending : flight.calls) connection.queue(pending->call.command);
  flight.asks_replicas =
      flight.session->has_replicas &&
      std::ranges::any_of(flight.calls, [](const auto& each) { return each->call.replicated; });
  if (flight.asks_replicas) {
    connection.queue({"WAIT", "1", std::to_string(dialer_.timeout().count() / 2)});
  }
  connection.flush();
}

void Link::receive(Flight& flight) const {
  Connection& connection = flight.session->connection;
  Flight forgotten{.session = flight.session};
  for (const PendingPtr& pending : flight.calls) {
    pending->reply = connection.receive();
    if (is_outage(*pending->reply)) throw ConnectionError{std::string{text(*pending->reply)}};
    if (error_code(*pending->reply) == "NOSCRIPT") {
      spell_out_script(pending->call);
      forgotten.calls.push_back(pending);
    }
  }
  if (flight.asks_replicas && connection.receive()->integer < 1) {
    throw ConnectionError{"no replica of " + connection.address().text() + " confirmed a write"};
  }
  if (forgotten.calls.empty()) return;
  send(forgotten);
  receive(forgotten);
}

void Link::trip(const std::shared_ptr<Session>& session, const std::string& reason) {
  const std::scoped_lock lock{mutex_};
  if (session != session_) return;
  session_.reset();
  available_ = false;
  reason_ = reason;
  for (const PendingPtr& pending : std::exchange(queue_, {})) {
    pending->fault = Fault{.reason = reason};
    pending->done = true;
    pending->changed.notify_one();
  }
  state_changed_.notify_all();
}

void Link::maintain(const std::stop_token& stop) {
  std::shared_ptr<Session> session;
  while (!stop.stop_requested()) {
    if (session) {
      check_health(session);
    } else {
      connect();
    }
    report();

    std::unique_lock lock{mutex_};
    tried_ = true;
    state_changed_.notify_all();
    const bool retry_soon = !session_ && !config_error_;
    state_changed_.wait_for(lock, stop, retry_soon ? reconnect_interval : health_interval,
                            [this, was = session_] { return session_ != was; });
    session = session_;
    lock.unlock();
    report();
  }
}

void Link::connect() {
  try {
    auto session = std::make_shared<Session>(dialer_.open_primary(dialer_.locate_primary()));
    if (dialer_.uses_sentinel()) {
      session->has_replicas = lists_replicas(*session->connection.call({"ROLE"}));
    }
    const auto probe = std::make_shared<Pending>(
        Call{.command = {"EVAL", scripts().probe.source, "0"}, .replicated = true});
    Flight flight{.session = session, .calls = {probe}};
    send(flight);
    receive(flight);
    if (probe->reply->type == REDIS_REPLY_ERROR) {
      throw ConfigError{"Redis denies what locks need: " + std::string{text(*probe->reply)}};
    }
    warn_of_eviction(session->connection);

    const std::scoped_lock lock{mutex_};
    session_ = std::move(session);
    available_ = true;
    config_error_ = nullptr;
  } catch (const std::exception& error) {
    const std::scoped_lock lock{mutex_};
    reason_ = error.what();
    const bool lasting = dynamic_cast<const ConfigError*>(&error) != nullptr;
    config_error_ = lasting ? std::current_exception() : nullptr;
  }
}

// Finds a dead connection before a caller does, and follows a failover that left the old primary
// running.
void Link::check_health(const std::shared_ptr<Session>& session) {
  if (!dialer_.uses_sentinel()) {
    std::ignore = call({.command = {"PING"}});
    return;
  }
  try {
    if (const auto role = call({.command = {"ROLE"}})) {
      session->has_replicas = lists_replicas(**role);
    }
  } catch (const ConnectionError& error) {
    trip(session, error.what());
  }
  try {
    if (available() && dialer_.locate_primary() != session->connection.address()) {
      trip(session, "Sentinel names another primary");
    }
  } catch (const std::runtime_error&) {
    return;  // With every Sentinel away, nothing can have replaced the primary that we have.
  }
}

void Link::warn_of_eviction(Connection& connection) {
  const Reply reply = connection.call({"INFO", "memory"});
  const std::string_view info = text(*reply);
  if (info.contains("maxmemory_policy:") && !info.contains("maxmemory_policy:noeviction") &&
      !info.contains("\nmaxmemory:0\r")) {
    observer_.on_warning("Redis may evict held locks: set maxmemory-policy to noeviction");
  }
}

void Link::report() {
  std::unique_lock lock{mutex_};
  const std::string reason = session_ ? "" : reason_;
  lock.unlock();
  if (std::exchange(reported_reason_, reason) == reason) return;
  if (reason.empty()) {
    observer_.on_available();
  } else {
    observer_.on_unavailable(reason);
  }
}

}  // namespace holdfast::lock::detail
