#include "api.hpp"

#include <stdexcept>
#include <utility>

namespace holdfast::providers {

Api::Api(std::string base_url, const std::stop_token& stop)
    : base_url_(std::move(base_url)),
      client_({.timeout = std::chrono::seconds{20}}),
      on_stop_(stop, [this] { client_.cancel(); }) {}

Reply Api::send(client::Request request) const {
  request.url.insert(0, base_url_);
  client::Result result = client_.send(request);
  if (!result) throw std::runtime_error{result.error().message};
  Json json = Json::parse(result->body);
  return {.http = *std::move(result), .json = std::move(json)};
}

Failure failure_of(const Reply& reply, const Complaint& complaint) {
  const int status = reply.http.status;
  std::string detail = "HTTP " + std::to_string(status);
  // The provider's words for these may quote a part of the key.
  if (status == 401 || status == 403) {
    return {.detail = detail + ": the provider does not accept the configured key for this call"};
  }
  if (!complaint.code.empty()) detail += ' ' + complaint.code;
  if (!complaint.message.empty()) detail += ": " + complaint.message;
  const bool is_final = complaint.is_final && status < 500 && status != 408 && status != 429;
  return {.kind = is_final ? Failure::Kind::refused : Failure::Kind::unknown,
          .detail = std::move(detail)};
}

void give_up(const Failure& failure) {
  throw std::runtime_error{failure.detail};
}

Answer<ObservedRefund> unless_already_made(const Failure& failure, Provider& provider,
                                           const Order& order, const RefundOrder& refund) {
  if (failure.kind == Failure::Kind::unknown) return std::unexpected{failure};
  const Answer<Observation> seen = provider.observe(order);
  if (!seen) return std::unexpected{seen.error()};
  for (const ObservedRefund& made : seen->refunds) {
    if (made.reference == refund.reference) return made;
  }
  return std::unexpected{failure};
}

}  // namespace holdfast::providers
