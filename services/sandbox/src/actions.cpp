#include "actions.hpp"

#include <algorithm>

namespace holdfast::sandbox {
namespace {

[[noreturn]] void conflict(std::string code, std::string detail) {
  throw http::ProblemError{{.status = 409, .code = std::move(code), .detail = std::move(detail)}};
}

Provider& provider_named(Sandbox& sandbox, ProviderName name) {
  for (const auto& provider : sandbox.providers) {
    if (provider->name() == name) return *provider;
  }
  throw http::ProblemError{{.status = 422,
                            .code = "invalid",
                            .detail = "the sandbox has no keys for " + std::string{name_of(name)},
                            .field = "provider"}};
}

// Only Stripe needs the backend's word before a browser can pay.
Payment& opened_by_browser(Sandbox& sandbox, const std::string& merchant_uid,
                           const Attempt& chosen) {
  if (!chosen.provider || chosen.provider == ProviderName::stripe || !chosen.amount ||
      !chosen.currency) {
    constexpr const char* detail =
        "no such payment is open; to pay at portone or iamport, give provider, amount and currency";
    throw http::ProblemError{{.status = 404, .code = "not_found", .detail = detail}};
  }
  return append(sandbox.books.orders[merchant_uid].payments,
                {.provider = provider_named(sandbox, *chosen.provider).name(),
                 .merchant_uid = merchant_uid,
                 .asked = {.amount = *chosen.amount, .currency = *chosen.currency}});
}

void take_back(Sandbox& sandbox, Order& order, Payment& payment, Refund refund, Amount most) {
  if (refund.amount == 0 || refund.amount > most) {
    conflict("exceeds_refundable", std::to_string(most) + " of the payment is left");
  }
  Provider& provider = provider_named(sandbox, payment.provider);
  order.announce(provider.news_of(payment, provider.add_refund(payment, std::move(refund)), true));
}

void require_refund_statuses(const Payment& payment) {
  if (payment.provider == ProviderName::iamport) {
    conflict("wrong_state", "a refund at iamport is never pending and never fails later");
  }
}

}  // namespace

void attempt(Sandbox& sandbox, const std::string& merchant_uid, const Attempt& chosen) {
  Order& order = sandbox.books.orders[merchant_uid];
  Payment* const opened = order.payment(chosen.provider);
  Payment& payment = opened != nullptr ? *opened : opened_by_browser(sandbox, merchant_uid, chosen);
  if (payment.status == Payment::Status::paid) conflict("already_paid", "the payment is paid");
  if (payment.status == Payment::Status::voided) conflict("wrong_state", "the payment is voided");

  Provider& provider = provider_named(sandbox, payment.provider);
  provider.start_attempt(payment);
  if (!chosen.succeeds) append(payment.declined_ids, payment.id);
  if (payment.provider != ProviderName::stripe) {
    payment.money = {.amount = chosen.amount.value_or(payment.asked.amount),
                     .currency = chosen.currency.value_or(payment.asked.currency)};
  }
  payment.live = chosen.live.value_or(payment.live);
  payment.store_id = chosen.store_id.value_or(payment.store_id);
  payment.status = chosen.succeeds ? Payment::Status::paid : Payment::Status::declined;
  payment.attempted_at = base::now();
  order.announce(provider.news_of(payment));
}

Payment& paid_payment(Order& order, std::optional<ProviderName> provider) {
  Payment* const payment = order.payment(provider);
  if (payment == nullptr || payment->status != Payment::Status::paid) {
    conflict("not_paid", "the payment is not paid");
  }
  return *payment;
}

void refund_by_hand(Sandbox& sandbox, Order& order, Payment& payment, std::optional<Amount> amount,
                    RefundStatus status) {
  if (status != RefundStatus::succeeded) require_refund_statuses(payment);
  take_back(sandbox, order, payment,
            {.origin = Refund::Origin::dashboard,
             .amount = amount.value_or(payment.balance()),
             .status = status,
             .reason = "from the dashboard"},
            payment.balance());
}

void dispute(Sandbox& sandbox, Order& order, Payment& payment, std::optional<Amount> amount,
             RefundStatus status) {
  const bool at_stripe = payment.provider == ProviderName::stripe;
  if (!at_stripe && status != RefundStatus::succeeded) {
    conflict("wrong_state", "only Stripe shows a dispute that is not lost");
  }
  const auto open = std::ranges::find_if(payment.refunds, [](const Refund& refund) {
    return refund.origin == Refund::Origin::dispute && refund.status == RefundStatus::pending;
  });
  if (open != payment.refunds.end()) {
    settle(sandbox, order, payment, static_cast<std::size_t>(open - payment.refunds.begin()),
           status);
    return;
  }
  // A cardholder's bank does not ask what has been refunded.
  take_back(sandbox, order, payment,
            {.origin = Refund::Origin::dispute,
             .amount = amount.value_or(payment.balance()),
             .status = status,
             .reason = "chargeback"},
            at_stripe ? payment.captured() : payment.balance());
}

void settle(Sandbox& sandbox, Order& order, Payment& payment, std::size_t index,
            RefundStatus status) {
  require_refund_statuses(payment);
  if (index >= payment.refunds.size()) conflict("wrong_state", "the payment has no such refund");
  Refund& refund = payment.refunds[index];
  if (status <= refund.status) {
    conflict("wrong_state", "the refund is " + std::string{name_of(refund.status)});
  }
  refund.status = status;
  order.announce(provider_named(sandbox, payment.provider).news_of(payment, refund, false));
}

}  // namespace holdfast::sandbox
