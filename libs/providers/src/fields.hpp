#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "holdfast/domain/observation.hpp"

#include "json.hpp"

// What providers say ends up in our database and logs, so it is checked here first.
// The read_ functions throw Unreadable.
namespace holdfast::providers {

// Nothing if it has not the shape of ours.
std::optional<MerchantUid> as_merchant_uid(std::string_view text);
std::optional<std::string> as_reference(std::string_view text);
std::optional<std::string> as_provider_id(std::string_view text);

std::string read_id(const Json& field);
Currency read_currency(const Json& field);
// Above zero and within max_amount. `amount` is what `field` comes to in our units.
Amount checked_amount(const Json& field, std::optional<Amount> amount);
Amount read_amount(const Json& field);

// A provider's words, on one line and at most 300 bytes long; `fallback` if it gave none.
std::string remark(const Json& field, std::string_view fallback);

// Where a refund has no metadata, its free-text reason carries our reference.
std::string reason_for(std::string_view reference);
std::optional<std::string> reference_in(std::string_view reason);

}  // namespace holdfast::providers
