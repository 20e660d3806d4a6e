#include "holdfast/domain/payment.hpp"

#include "holdfast/domain/find_in.hpp"

namespace holdfast {

std::string Refund::reference() const {
  return attempt.number == 1 ? id.text : id.text + "a" + std::to_string(attempt.number);
}

bool Refund::is_named_by(std::string_view reference_of_any_attempt) const {
  return reference_of_any_attempt == id.text || reference_of_any_attempt.starts_with(id.text + "a");
}

MerchantUid payment_of(const RefundId& refund) {
  return {refund.text.substr(0, refund.text.rfind('r'))};
}

Amount Payment::refunded() const {
  Amount sum = 0;
  for (const Refund& each : refunds) {
    if (each.status == RefundStatus::succeeded) sum += each.amount;
  }
  return sum;
}

Amount Payment::refundable() const {
  Amount left = received.value_or(Money{}).amount + excess;
  for (const Refund& each : refunds) left -= each.amount;
  return left;
}

Amount Payment::provider_balance() const {
  Amount left = received.value_or(Money{}).amount;
  for (const ObservedRefund& each : observed_refunds) {
    if (each.status != RefundStatus::failed) left -= each.amount;
  }
  return left;
}

bool Payment::is_news(const ObservedRefund& report) const {
  const auto* seen = find_in(observed_refunds, report.provider_id, &ObservedRefund::provider_id);
  return seen == nullptr || seen->status < report.status;
}

const Refund* Payment::refund(const RefundId& id) const {
  return find_in(refunds, id, &Refund::id);
}

Refund* Payment::refund(const RefundId& id) {
  return find_in(refunds, id, &Refund::id);
}

const Refund* Payment::next_refund() const {
  const Refund* first = nullptr;
  for (const Refund& each : refunds) {
    if (each.status != RefundStatus::pending) continue;
    if (each.attempt.sends > 0) return &each;
    if (first == nullptr) first = &each;
  }
  return first;
}

}  // namespace holdfast
