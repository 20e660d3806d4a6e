#pragma once

#include <array>
#include <map>
#include <memory>
#include <stop_token>
#include <string_view>
#include <vector>

#include <prometheus/counter.h>

#include "holdfast/base/log_throttle.hpp"
#include "holdfast/base/metrics.hpp"
#include "holdfast/base/settings.hpp"
#include "holdfast/base/worker_pool.hpp"
#include "holdfast/domain/payment.hpp"
#include "holdfast/domain/refusal.hpp"
#include "holdfast/providers/provider.hpp"

namespace holdfast::payment {

using providers::Answer;

// One provider with threads of its own, so that however slow it is, it delays nothing else.
// Customers go in the urgent lane. The calls block, and are counted.
class Gateway {
 public:
  Gateway(std::unique_ptr<providers::Provider> provider, base::Metrics& metrics);

  [[nodiscard]] const providers::Provider& provider() const { return *provider_; }
  base::WorkerPool& pool() { return pool_; }

  Answer<providers::Checkout> open(const Payment& payment);
  Answer<Observation> observe(const Payment& payment);
  Answer<Observation> close(const Payment& payment);
  Answer<ObservedRefund> refund(const Payment& payment, const Refund& refund);

  // `provider_unavailable`.
  [[nodiscard]] std::unexpected<Refusal> unavailable(const providers::Failure& failure) const;

 private:
  // By outcome: ok, unknown, refused.
  using Counters = std::vector<prometheus::Counter*>;

  template <typename T>
  Answer<T> counted(const Counters& counters, const Payment& payment, Answer<T> answer);

  std::unique_ptr<providers::Provider> provider_;
  Counters creates_;
  Counters fetches_;
  Counters voids_;
  Counters refunds_;
  log::Throttle throttle_;
  base::WorkerPool pool_;
};

// The providers whose keys are set.
class Gateways {
 public:
  Gateways(const base::Settings& settings, base::Metrics& metrics);

  // Null for `manual`, and for a provider that is off.
  [[nodiscard]] Gateway* find(ProviderName name);
  // Answers `provider_unavailable` for one that is off.
  [[nodiscard]] Gateway& of(const Payment& payment);
  [[nodiscard]] std::map<ProviderName, Gateway>& all() { return gateways_; }

  // Ends the calls under way, as unknown, and returns when their outcomes have been handed on.
  void stop();

 private:
  std::stop_source stop_;
  std::map<ProviderName, Gateway> gateways_;
};

}  // namespace holdfast::payment
