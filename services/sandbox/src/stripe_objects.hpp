#pragma once

#include <cstddef>
#include <string_view>

#include "json.hpp"
#include "payment.hpp"

// A payment as Stripe shows it.
namespace holdfast::sandbox::stripe {

// Stripe's units in one minor unit.
Amount scale_of(Currency currency);

json::object intent_object(const Payment& payment);
json::object charge_object(const Payment& payment);
// A refund or a dispute, as the case is.
json::object refund_object(const Payment& payment, const Refund& refund);

struct Page {
  bool disputes = false;
  std::size_t limit = 10;
  std::string_view starting_after;
};

// Newest first.
json::object list_object(const Payment& payment, const Page& page);

bool is_disputed(const Payment& payment);

}  // namespace holdfast::sandbox::stripe
