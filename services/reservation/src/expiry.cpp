#include "expiry.hpp"

#include <vector>

#include "holdfast/domain/commands/expire.hpp"
#include "holdfast/store/sweeps.hpp"

namespace holdfast::reservation {
namespace {

constexpr std::chrono::milliseconds interval{250};
// Enough to fill the engine's batches, and few enough to leave its queue to customers.
constexpr std::size_t most_under_way = 1024;

}  // namespace

Expiry::Expiry(service::Backend& backend)
    : engine_(&backend.engine()),
      leadership_(backend.database_url(), store::Leadership::Job::expiry),
      job_("expiry", interval, [this] {
        if (leadership_.lead()) sweep();
        return base::PeriodicJob::Next::after_interval;
      }) {}

Expiry::~Expiry() {
  job_.stop();
  std::unique_lock lock(mutex_);
  none_under_way_.wait(lock, [this] { return under_way_.empty(); });
}

void Expiry::sweep() {
  std::unique_lock lock(mutex_);
  const std::vector except(under_way_.begin(), under_way_.end());
  lock.unlock();
  const auto room = static_cast<std::int64_t>(most_under_way - except.size());
  const auto due = store::due_holds(leadership_, except, room);

  lock.lock();
  under_way_.insert(due.begin(), due.end());
  more_are_due_ = std::ssize(due) == room;
  lock.unlock();
  for (const ReservationId& id : due) {
    engine_->submit({.command = Expire{.id = id}, .done = [this, id](const engine::Result& result) {
                       finished(id, result.has_value());
                     }});
  }
}

void Expiry::finished(const ReservationId& id, bool succeeded) {
  const std::scoped_lock lock(mutex_);
  under_way_.erase(id);
  if (succeeded && under_way_.size() <= most_under_way / 2 && std::exchange(more_are_due_, false)) {
    job_.wake();
  }
  if (under_way_.empty()) none_under_way_.notify_all();
}

}  // namespace holdfast::reservation
