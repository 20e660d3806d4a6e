#include "gateway.hpp"

#include "holdfast/providers/configured.hpp"
#include "holdfast/providers/order.hpp"
#include "holdfast/wire/problem.hpp"

namespace holdfast::payment {
namespace {

using providers::order_of;

std::vector<prometheus::Counter*> counters(base::Metrics& metrics, ProviderName provider,
                                           const char* call) {
  return metrics.counters_by("holdfast_provider_requests_total", "Calls to payment providers.",
                             "outcome",
                             std::to_array<std::string_view>({"ok", "unknown", "refused"}),
                             {{"provider", std::string(name_of(provider))}, {"call", call}});
}

}  // namespace

Gateway::Gateway(std::unique_ptr<providers::Provider> provider, base::Metrics& metrics)
    : provider_(std::move(provider)),
      creates_(counters(metrics, provider_->name(), "create")),
      fetches_(counters(metrics, provider_->name(), "fetch")),
      voids_(counters(metrics, provider_->name(), "void")),
      refunds_(counters(metrics, provider_->name(), "refund")),
      pool_({.name = std::string(name_of(provider_->name())),
             .threads = 48,
             .background_threads = 12,
             .queue_limit = 2048}) {}

template <typename T>
Answer<T> Gateway::counted(const Counters& counters, const Payment& payment, Answer<T> answer) {
  counters.at(answer ? 0 : 1 + std::to_underlying(answer.error().kind))->Increment();
  if (!answer) {
    throttle_.write(log::Level::warn, "a call to a provider failed",
                    {{"provider", name_of(payment.provider)},
                     {"merchant_uid", payment.uid.text},
                     {"error", answer.error().detail}});
  }
  return answer;
}

Answer<providers::Checkout> Gateway::open(const Payment& payment) {
  return counted(creates_, payment, provider_->open(order_of(payment)));
}

Answer<Observation> Gateway::observe(const Payment& payment) {
  return counted(fetches_, payment, provider_->observe(order_of(payment)));
}

Answer<Observation> Gateway::close(const Payment& payment) {
  return counted(voids_, payment, provider_->close(order_of(payment)));
}

Answer<ObservedRefund> Gateway::refund(const Payment& payment, const Refund& refund) {
  return counted(
      refunds_, payment,
      provider_->refund(order_of(payment),
                        {.reference = refund.reference(),
                         .money = {.amount = refund.amount, .currency = payment.received->currency},
                         .balance_before = refund.attempt.balance_before,
                         .sends = refund.attempt.sends}));
}

std::unexpected<Refusal> Gateway::unavailable(const providers::Failure& failure) const {
  return refuse(Code::provider_unavailable, std::string(name_of(provider_->name())) +
                                                " gave no usable answer: " + failure.detail);
}

Gateways::Gateways(const base::Settings& settings, base::Metrics& metrics) {
  for (auto& provider : providers::configured(settings, stop_.get_token())) {
    const ProviderName name = provider->name();
    gateways_.try_emplace(name, std::move(provider), metrics);
  }
}

Gateway* Gateways::find(ProviderName name) {
  const auto gateway = gateways_.find(name);
  return gateway == gateways_.end() ? nullptr : &gateway->second;
}

Gateway& Gateways::of(const Payment& payment) {
  Gateway* gateway = find(payment.provider);
  if (gateway == nullptr) {
    wire::raise(refuse(Code::provider_unavailable,
                       "the keys of " + std::string(name_of(payment.provider)) + " are not set"));
  }
  return *gateway;
}

void Gateways::stop() {
  stop_.request_stop();
  for (auto& [name, gateway] : gateways_) gateway.pool().stop();
}

}  // namespace holdfast::payment
