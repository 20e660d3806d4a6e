#include "holdfast/domain/decision.hpp"

namespace holdfast {
namespace {

std::int64_t& last_event_of(Decision& decision) {
  if (decision.reservation) return decision.reservation->last_event;
  if (decision.resource) return decision.resource->last_event;
  if (decision.coupon) return decision.coupon->last_event;
  return decision.account.value().last_event;
}

}  // namespace

Key Decision::subject() const {
  if (reservation) return {.kind = KeyKind::reservation, .id = reservation->id.text()};
  if (resource) return {.kind = KeyKind::resource, .id = resource->id.text};
  if (coupon) return {.kind = KeyKind::coupon, .id = coupon->id.text};
  return {.kind = KeyKind::account, .id = account.value().name.text};
}

void Decision::emit(EventType type, std::optional<MerchantUid> payment,
                    std::optional<RefundId> refund) {
  events.push_back({.type = type,
                    .sequence = ++last_event_of(*this),
                    .payment = std::move(payment),
                    .refund = std::move(refund)});
}

void Decision::transfer(AccountName from, Entry credit) {
  Entry& debit = entries.emplace_back(credit);
  debit.account = std::move(from);
  debit.money.amount = -credit.money.amount;
  entries.push_back(std::move(credit));
}

}  // namespace holdfast
