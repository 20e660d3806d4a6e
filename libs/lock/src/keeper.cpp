#include "keeper.hpp"

#include <algorithm>

namespace holdfast::lock::detail {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t keys_per_renewal = 1024;
constexpr std::size_t orphans_per_round = 64;
constexpr std::size_t orphan_limit = 10'000;  // Further ones are left to expire.
constexpr auto retry_interval = 25ms;

// Unlike std::thread::id, never reused, so a guard that outlives its thread accuses no other.
std::uint64_t this_thread() {
  static std::atomic<std::uint64_t> last{0};
  thread_local const std::uint64_t number = ++last;
  return number;
}

}  // namespace

Clock::time_point trusted_until(Clock::time_point sent, std::chrono::milliseconds lease) {
  return sent + lease - lease / 5;
}

void Keeper::Alarm::ring_by(Clock::time_point time) {
  if (time >= at) return;
  at = time;
  changed.notify_one();
}

void Keeper::Alarm::sleep(std::unique_lock<std::mutex>& lock, const std::stop_token& stop) {
  while (Clock::now() < at && !stop.stop_requested()) {
    const auto planned = at;
    changed.wait_until(lock, stop, std::min(planned, Clock::now() + 1h),
                       [&] { return at != planned; });
  }
  at = Clock::time_point::max();
}

Keeper::Keeper(Protocol& protocol, const Link& link, Observer& observer)
    : protocol_(protocol),
      link_(link),
      observer_(observer),
      renewer_([this](const std::stop_token& stop) { renew_until(stop); }),
      expirer_([this](const std::stop_token& stop) { expire_until(stop); }) {}

Guard Keeper::keep(std::shared_ptr<Hold> hold) {
  hold->thread = this_thread();
  const std::scoped_lock lock{mutex_};
  extend(*hold, hold->since);
  expiry_.ring_by(hold->deadline);
  holds_.emplace(std::pair{hold->thread, hold.get()}, hold);
  return {*this, std::move(hold)};
}

Release Keeper::release(const std::shared_ptr<Hold>& hold,
                        std::function<void()> meanwhile) noexcept {
  const bool ended_here = remove(*hold);
  const auto now = Clock::now();
  const bool in_time = hold->deadline.exchange(Clock::time_point::min()) > now && ended_here;

  // The next thread in line need not wait for the work: its acquire will follow our release.
  if (meanwhile && ended_here && hold->place) {
    meanwhile = [&place = *hold->place, work = std::move(meanwhile)] {
      place.leave();
      work();
    };
  }
  const Answer<bool> intact = protocol_.release(
      hold->holding, false, [&] { return in_time && hold->place && hold->place->hand_over(); },
      std::move(meanwhile));
  Release result = Release::lost;
  if (in_time && intact.value_or(true)) result = intact ? Release::released : Release::unknown;
  if (!intact) retry_release(hold->holding);

  if (ended_here && result == Release::lost) {
    signal_loss(*hold);
  } else if (ended_here && hold->place) {
    hold->place->leave();
  }
  observer_.on_released(hold->holding.keys, result, now - hold->since);
  return result;
}

void Keeper::abandon(Holding holding) {
  if (!protocol_.release(holding, true)) retry_release(std::move(holding));
}

std::optional<std::string> Keeper::held_by_this_thread(Keys keys) {
  const std::uint64_t thread = this_thread();
  const std::scoped_lock lock{mutex_};
  for (auto entry = holds_.lower_bound({thread, nullptr});
       entry != holds_.end() && entry->first.first == thread; ++entry) {
    const auto found = std::ranges::find_first_of(keys, entry->second->holding.keys);
    if (found != keys.end()) return *found;
  }
  return std::nullopt;
}

void Keeper::leave_thread(Hold& hold) {
  const std::scoped_lock lock{mutex_};
  auto node = holds_.extract({std::exchange(hold.thread, 0), &hold});
  if (!node) return;
  node.key().first = 0;
  holds_.insert(std::move(node));
}

void Keeper::renew_until(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    {
      std::unique_lock lock{mutex_};
      renewal_.sleep(lock, stop);
    }
    renew(due_for_renewal());
    release_orphans();
  }
}

Keeper::Holds Keeper::due_for_renewal() {
  const std::scoped_lock lock{mutex_};
  const auto now = Clock::now();
  Holds due;
  std::size_t keys = 0;
  for (const auto& [id, hold] : holds_) {
    // Renewing a little early lets holds that began at different times share a script.
    if (keys < keys_per_renewal && hold->renew_at - hold->holding.lease / 10 <= now) {
      keys += hold->holding.keys.size();
      due.push_back(hold);
    } else {
      renewal_.ring_by(hold->renew_at);
    }
  }
  return due;
}

void Keeper::renew(const Holds& holds) {
  if (holds.empty()) return;
  std::vector<const Holding*> holdings;
  for (const auto& hold : holds) holdings.push_back(&hold->holding);
  const auto sent = Clock::now();
  const auto intact = protocol_.renew(holdings);

  for (std::size_t i = 0; i < holds.size(); ++i) {
    Hold& hold = *holds[i];
    if (intact && !(*intact)[i]) {
      if (remove(hold)) signal_loss(hold);
      continue;
    }
    const std::scoped_lock lock{mutex_};
    // A lease that has run out stays lost, whatever Redis says: its holder may have been told.
    if (intact && holds_.contains({hold.thread, &hold}) && Clock::now() < hold.deadline.load()) {
      extend(hold, sent);
    } else {
      hold.renew_at = Clock::now() + retry_interval;
      renewal_.ring_by(hold.renew_at);
    }
  }
}

void Keeper::extend(Hold& hold, Clock::time_point sent) {
  hold.deadline = std::min(trusted_until(sent, hold.holding.lease), hold.hung_at);
  hold.renew_at = sent + hold.holding.lease / 3;
  renewal_.ring_by(hold.renew_at);
}

void Keeper::retry_release(Holding holding) {
  const std::scoped_lock lock{mutex_};
  if (orphans_.size() < orphan_limit) orphans_.push_back(std::move(holding));
  renewal_.ring_by(Clock::now() + retry_interval);
}

void Keeper::release_orphans() {
  std::unique_lock lock{mutex_};
  for (std::size_t n = 0; n < orphans_per_round && !orphans_.empty() && link_.available(); ++n) {
    Holding orphan = std::move(orphans_.front());
    orphans_.pop_front();
    lock.unlock();
    const Answer<bool> answer = protocol_.release(orphan, true);
    // If Redis is there and refuses this very command, asking again will not help.
    const bool again = !answer && (!answer.error().sent || !link_.available());
    lock.lock();
    if (again) orphans_.push_back(std::move(orphan));
  }
  if (!orphans_.empty()) renewal_.ring_by(Clock::now() + retry_interval);
}

void Keeper::expire_until(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    Holds expired;
    {
      std::unique_lock lock{mutex_};
      expiry_.sleep(lock, stop);
      const auto now = Clock::now();
      for (const auto& [id, hold] : holds_) {
        if (hold->deadline.load() <= now) {
          expired.push_back(hold);
        } else {
          expiry_.ring_by(hold->deadline);
        }
      }
    }
    for (const auto& hold : expired) {
      if (remove(*hold)) signal_loss(*hold);
    }
  }
}

bool Keeper::remove(Hold& hold) {
  const std::scoped_lock lock{mutex_};
  return holds_.erase({hold.thread, &hold}) == 1;
}

void Keeper::signal_loss(Hold& hold) {
  hold.deadline = Clock::time_point::min();
  hold.lost.request_stop();
  observer_.on_lost(hold.holding.keys);
  if (hold.place) hold.place->leave();
}

}  // namespace holdfast::lock::detail
