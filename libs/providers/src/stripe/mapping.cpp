#include "stripe/mapping.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "fields.hpp"

namespace holdfast::providers::stripe {
namespace {

constexpr std::int64_t largest_amount = 99'999'999;

// Stripe's minimum follows the account's settlement currency, so it may refuse more than these.
constexpr auto smallest_amounts = std::to_array<std::pair<std::string_view, Amount>>(
    {{"USD", 50}, {"EUR", 50}, {"GBP", 30}, {"JPY", 50}, {"KRW", 50}});

// Stripe still counts hundredths of these two, which ISO 4217 has dropped.
std::int64_t scale_of(Currency currency) {
  return currency.code() == "ISK" || currency.code() == "UGX" ? 100 : 1;
}

Money read_money(const Json& object, std::string_view field) {
  const Currency currency = read_currency(object["currency"]);
  const Json amount = object[field];
  return {.amount = checked_amount(amount, amount.integer() / scale_of(currency)),
          .currency = currency};
}

// A chargeback can be prevented by blocking it, or by giving the money back.
bool is_lost(const Json& dispute) {
  const std::string_view status = dispute["status"].text();
  if (status != "prevented") return status == "lost";
  std::int64_t moved = 0;
  for (const Json& move : dispute["balance_transactions"].items()) {
    moved += std::clamp(move["amount"].integer(), -max_amount, max_amount);
  }
  return moved < 0;
}

Notice intent_notice(const Json& intent) {
  Notice notice{.merchant_uid = as_merchant_uid(intent["metadata"]["holdfast_ref"].text())};
  if (!notice.merchant_uid) return {};
  notice.provider_payment_id = as_provider_id(intent["id"].text());
  // An endpoint pinned to another API version may send another shape. That leaves a hint.
  if (auto seen = or_unknown([&] -> Answer<Observation> { return to_observation(intent); })) {
    notice.observation = *std::move(seen);
  }
  return notice;
}

}  // namespace

std::optional<std::string> objection_to(Money due) {
  const std::string code{due.currency.code()};
  if (code == "MGA" || due.currency.exponent() > 2) {
    return "Stripe counts " + code + " in coarser units than a refund may need";
  }
  if (to_stripe_amount(due) > largest_amount) {
    return "Stripe takes at most " + std::to_string(largest_amount / scale_of(due.currency)) +
           " minor units of " + code;
  }
  for (const auto& [currency, smallest] : smallest_amounts) {
    if (currency == code && due.amount < smallest) {
      return "Stripe takes at least " + std::to_string(smallest) + " minor units of " + code;
    }
  }
  return std::nullopt;
}

std::int64_t to_stripe_amount(Money money) {
  return money.amount * scale_of(money.currency);
}

bool is_intent_of(const Json& intent, const MerchantUid& merchant_uid, bool live) {
  return intent["livemode"].flag() == live &&
         intent["metadata"]["holdfast_ref"].text() == merchant_uid.text;
}

Observation to_observation(const Json& intent) {
  Observation seen{.provider_payment_id = read_id(intent["id"])};
  const Json status = intent["status"];
  const Json error = intent["last_payment_error"];
  if (status.text().empty()) status.reject();
  if (status.text() == "succeeded") {
    seen.status = Observation::Status::paid;
    seen.received = read_money(intent, "amount_received");
  } else if (status.text() == "canceled") {
    seen.status = Observation::Status::voided;
  } else if (status.text() == "requires_payment_method" && !error.is_null()) {
    seen.status = Observation::Status::declined;
    seen.failure = remark(error["message"], "declined");
  }
  return seen;
}

ObservedRefund to_refund(const Json& refund) {
  ObservedRefund seen{.provider_id = read_id(refund["id"]),
                      .reference = as_reference(refund["metadata"]["holdfast_refund"].text()),
                      .amount = read_money(refund, "amount").amount};
  const std::string_view status = refund["status"].text();
  if (status == "succeeded") {
    seen.status = RefundStatus::succeeded;
  } else if (status == "failed" || status == "canceled") {
    seen.status = RefundStatus::failed;
    seen.failure = remark(refund["failure_reason"], status);
  }
  return seen;
}

std::optional<ObservedRefund> to_lost_dispute(const Json& dispute) {
  if (!is_lost(dispute)) return std::nullopt;
  return ObservedRefund{.provider_id = read_id(dispute["id"]),
                        .amount = read_money(dispute, "amount").amount,
                        .status = RefundStatus::succeeded};
}

Failure to_failure(const Reply& reply) {
  const Json error = reply.json["error"];
  const std::string code = remark(error["code"], remark(error["type"], ""));
  // A reused key means that an earlier request under it may have gone through.
  const bool may_pass = reply.http.status == 409 || code == "rate_limit" ||
                        error["type"].text() == "idempotency_error" ||
                        reply.http.header("Stripe-Should-Retry") == "true";
  return failure_of(reply, {.code = code,
                            .message = remark(error["message"], ""),
                            .is_final = !code.empty() && !may_pass});
}

Notice to_notice(const Json& event, bool live) {
  // Events of connected accounts name the account; ours do not.
  if (!event["account"].is_null()) return {};
  const std::string_view type = event["type"].text();
  const Json object = event["data"]["object"];
  Notice notice;
  if (type.starts_with("payment_intent.")) {
    notice = intent_notice(object);
  } else if (type.starts_with("refund.") || type.starts_with("charge.refund") ||
             type.starts_with("charge.dispute.")) {
    notice.provider_payment_id = as_provider_id(object["payment_intent"].text());
  }
  const Json livemode = event["livemode"];
  if (livemode.is_null()) {
    notice.observation.reset();
  } else if (livemode.flag() != live) {
    return {};
  }
  return notice;
}

}  // namespace holdfast::providers::stripe
