#pragma once

#include <condition_variable>
#include <mutex>
#include <set>

#include "holdfast/base/periodic_job.hpp"
#include "holdfast/service/backend.hpp"
#include "holdfast/store/leadership.hpp"

namespace holdfast::reservation {

// Ends holds whose time is up. One replica leads, only to spare the others the same work.
class Expiry {
 public:
  explicit Expiry(service::Backend& backend);
  Expiry(const Expiry&) = delete;
  Expiry& operator=(const Expiry&) = delete;
  // Waits for the commands that it has submitted.
  ~Expiry();

 private:
  void sweep();
  void finished(const ReservationId& id, bool succeeded);

  engine::Engine* engine_;
  store::Leadership leadership_;
  std::mutex mutex_;
  std::condition_variable none_under_way_;
  // Nothing waits for these, so a reservation that is locked elsewhere holds up no other.
  std::set<ReservationId> under_way_;
  bool more_are_due_ = false;
  base::PeriodicJob job_;
};

}  // namespace holdfast::reservation
