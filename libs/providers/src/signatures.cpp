#include "signatures.hpp"

#include <algorithm>
#include <cstdint>
#include <ranges>
#include <string>
#include <vector>

#include "holdfast/base/crypto.hpp"
#include "holdfast/base/encoding.hpp"
#include "holdfast/base/text.hpp"

namespace holdfast::providers {
namespace {

constexpr std::int64_t tolerance_seconds = 300;

std::int64_t unix_seconds(Instant time) {
  return std::chrono::floor<std::chrono::seconds>(time).time_since_epoch().count();
}

// What follows `label` in each item of `header` that starts with it. Nothing is trimmed.
std::vector<std::string_view> labelled(std::string_view header, char separator,
                                       std::string_view label) {
  std::vector<std::string_view> values;
  for (const auto part : std::views::split(header, separator)) {
    const std::string_view item{part};
    if (item.starts_with(label)) values.push_back(item.substr(label.size()));
  }
  return values;
}

bool any_matches(std::span<const base::Secret> keys, std::string_view message,
                 std::string (*encode)(std::string_view),
                 const std::vector<std::string_view>& signatures) {
  return std::ranges::any_of(keys, [&](const base::Secret& key) {
    const std::string expected = encode(base::hmac_sha256(key.reveal(), message).bytes());
    return std::ranges::any_of(signatures, [&](std::string_view signature) {
      return base::equal_in_constant_time(signature, expected);
    });
  });
}

}  // namespace

bool has_stripe_signature(const Webhook& webhook, std::span<const base::Secret> keys, Instant now) {
  const std::string_view header = webhook.header("Stripe-Signature").value_or("");
  const auto times = labelled(header, ',', "t=");
  if (times.empty()) return false;
  // As in Stripe's SDKs, only the age is bounded.
  const auto sent = base::parse_integer(times.back());
  if (!sent || *sent < unix_seconds(now) - tolerance_seconds) return false;
  const std::string message = std::string{times.back()}.append(".").append(webhook.body);
  return any_matches(keys, message, base::to_hex, labelled(header, ',', "v1="));
}

bool has_standard_signature(const Webhook& webhook, std::span<const base::Secret> keys,
                            Instant now) {
  const std::string_view id = webhook.header("webhook-id").value_or("");
  const std::string_view time = webhook.header("webhook-timestamp").value_or("");
  const auto sent = base::parse_integer(time);
  if (id.empty() || !sent || *sent < unix_seconds(now) - tolerance_seconds ||
      *sent > unix_seconds(now) + tolerance_seconds) {
    return false;
  }
  const std::string message =
      std::string{id}.append(".").append(time).append(".").append(webhook.body);
  return any_matches(keys, message, base::to_base64,
                     labelled(webhook.header("webhook-signature").value_or(""), ' ', "v1,"));
}

}  // namespace holdfast::providers
