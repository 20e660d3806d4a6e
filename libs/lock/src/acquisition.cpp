#include "acquisition.hpp"

#include <algorithm>
#include <random>
#include <thread>
#include <utility>

namespace holdfast::lock::detail {
namespace {

using namespace std::chrono_literals;
using std::chrono::milliseconds;

constexpr milliseconds shortest_poll = 25ms;
constexpr milliseconds longest_poll = 1s;

// Grows with the wait, so that thousands of patient waiters are no load.
milliseconds poll_interval(Clock::duration waited) {
  thread_local std::minstd_rand random{std::random_device{}()};
  const auto most =
      std::clamp(std::chrono::floor<milliseconds>(waited / 4), shortest_poll, longest_poll).count();
  return milliseconds{std::uniform_int_distribution{most / 2, most}(random)};
}

}  // namespace

Acquisition::Acquisition(Core& core, std::vector<std::string> keys, Options options)
    : core_(core),
      options_(std::move(options)),
      owner_(core.new_owner()),
      place_(std::make_shared<Place>(core.lines, std::move(keys))) {}

Result<Guard> Acquisition::run() {
  Result<Guard> result = wait_for_guard();
  const Keys keys = place_->keys();
  if (result) {
    core_.observer.on_acquired(keys, Clock::now() - since_, queued_);
    return result;
  }
  if (left_traces_) core_.keeper.abandon({.owner = owner_, .keys = {keys.begin(), keys.end()}});
  place_->leave();
  core_.observer.on_failed(keys, result.error().failure, Clock::now() - since_, queued_);
  return result;
}

Result<Guard> Acquisition::wait_for_guard() {
  const std::stop_callback interrupt{options_.cancel, [this] { place_->wake(); }};
  while (true) {
    const bool first_in_line = place_->may_ask();
    if (options_.cancel.stop_requested()) {
      return std::unexpected{Error{Failure::cancelled, "the wait for a lock was cancelled"}};
    }
    next_poll_ = deadline_;
    if (first_in_line) {
      if (Guard guard = ask()) return guard;
    }
    if (!queued_) {
      if (auto error = begin_waiting()) return std::unexpected{std::move(*error)};
    }
    if (Clock::now() >= deadline_) return std::unexpected{timed_out()};
    if (first_in_line && !watch_) {
      watch_ = core_.subscriber.watch(core_.protocol.channel(place_->awaited()),
                                      [place = std::weak_ptr{place_}] {
                                        if (const auto alive = place.lock()) alive->wake();
                                      });
    }
    place_->sleep_until(std::min(next_poll_, deadline_));
  }
}

Guard Acquisition::ask() {
  const auto waited = Clock::now() - since_;
  const milliseconds poll = poll_interval(waited);
  const Request request{.keys = place_->keys(), .waiting_since = since_};
  auto attempt = core_.attempt({.owner = owner_,
                                .claimant = owner_,
                                .lease = options_.lease,
                                .claim_life = poll + claim_life,
                                .requests = {&request, 1}},
                               options_.max_hold, place_);
  if (!attempt) {
    left_traces_ |= attempt.error().sent;
    fault_ = std::move(attempt.error());
    next_poll_ = Clock::now() + poll;
    return {};
  }
  const auto blocker = attempt->batch.blocked_by.front();
  if (!blocker) {
    place_->hold();
    return std::move(attempt->batch.guard);
  }
  fault_.reset();
  const bool may_have_claimed = Clock::now() - since_ >= claim_after;
  left_traces_ |= may_have_claimed;
  // The first try and the one after subscribing are expected to fail. More means that the key
  // changes hands quickly, and racing for every release would only slow its holders down.
  if (++refusals_ > 2 && !may_have_claimed) std::this_thread::sleep_for(1ms);
  if (place_->wait_for(*blocker)) watch_ = {};
  next_poll_ = Clock::now() + std::min(poll, attempt->retry_after.value_or(poll) + 1ms);
  return {};
}

// Looking for the caller's own locks only now keeps that search off the uncontended path.
std::optional<Error> Acquisition::begin_waiting() {
  if (const auto key = core_.keeper.held_by_this_thread(place_->keys())) {
    return Error{Failure::already_held, "this thread already holds the lock '" + *key + "'"};
  }
  if (Clock::now() < deadline_) {
    queued_ = true;
    core_.observer.on_waiting(place_->keys());
  }
  return std::nullopt;
}

Error Acquisition::timed_out() const {
  if (fault_) return unavailable(*fault_);
  if (!core_.link.available()) return unavailable({.reason = "there is no connection"});
  return {Failure::busy, "the lock '" + place_->awaited() + "' was not free within " +
                             std::to_string(options_.wait.count()) + " ms"};
}

}  // namespace holdfast::lock::detail
