#pragma once

#include <optional>
#include <string>

#include "holdfast/domain/rules/draft.hpp"

// Money going back: a refund is owed from its request until it has succeeded.
namespace holdfast {

// Owes money that is held. Nothing happens for 0.
void refund_held(Draft& draft, Payment& payment, Amount amount, std::optional<std::string> reason);

// A refund that no settlement foresaw, of at most what is refundable. It comes out of what is
// held, or after settlement from those whom the payment credited. If it leaves nothing of a
// payment that counted, a live reservation is cancelled.
void refund_anew(Draft& draft, Payment& payment, Amount amount, std::optional<std::string> reason);

void resolve_by_hand(Draft& draft, Payment& payment, Refund& refund);
void fail_refund(Draft& draft, Refund& refund, std::optional<std::string> failure);

// Brings our books into line with one refund of the provider's. Old news changes nothing.
void merge_refund(Draft& draft, Payment& payment, const ObservedRefund& news);

}  // namespace holdfast
