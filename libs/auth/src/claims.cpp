#include "claims.hpp"

#include <algorithm>
#include <chrono>
#include <cstddef>

#include <boost/json/array.hpp>
#include <boost/json/value.hpp>

#include "holdfast/base/text.hpp"

#include "token.hpp"

// jwt-cpp's own checks pass a token with no `exp`, and overflow on one far in the future.
namespace holdfast::auth {
namespace {

constexpr std::size_t longest_subject = 128;
// A fresh token must work though its issuer's clock is a little ahead of ours.
constexpr double clock_skew_seconds = 10;

std::optional<double> number_at(const boost::json::object& claims, std::string_view name) {
  const auto* const value = claims.if_contains(name);
  if (value == nullptr || !value->is_number()) return std::nullopt;
  return value->to_number<double>();
}

bool is_for(const boost::json::object& claims, std::string_view audience) {
  const auto* const value = claims.if_contains("aud");
  if (value == nullptr || !value->is_array()) return text_at(claims, "aud") == audience;
  return std::ranges::any_of(value->get_array(), [&](const boost::json::value& entry) {
    return entry.is_string() && entry.get_string() == audience;
  });
}

bool is_person_id(std::string_view text) {
  const std::size_t characters = base::count_characters(text);
  return characters > 0 && characters <= longest_subject && !text.contains('\0');
}

}  // namespace

Verdict judge_claims(const boost::json::object& claims, const TokenConfig& config,
                     base::Timestamp now) {
  const double seconds = std::chrono::duration<double>{now.time_since_epoch()}.count();
  const auto expiry = number_at(claims, "exp");
  if (!expiry) return reject("The token has no numeric `exp`.");
  if (*expiry <= seconds) return reject("The token has expired.");
  if (claims.contains("nbf")) {
    const auto start = number_at(claims, "nbf");
    if (!start || *start > seconds + clock_skew_seconds)
      return reject("The token is not valid yet.");
  }
  if (!config.issuer.empty() && text_at(claims, "iss") != config.issuer) {
    return reject("The token is from another issuer.");
  }
  if (!config.audience.empty() && !is_for(claims, config.audience)) {
    return reject("The token is for another audience.");
  }
  const std::string subject{text_at(claims, "sub")};
  if (!is_person_id(subject)) return reject("The token's `sub` must be 1 to 128 characters.");

  const bool host = text_at(claims, "role") == "host";
  return Principal{.role = host ? Role::host : Role::customer,
                   .subject = subject,
                   .caller = (host ? "host:" : "customer:") + subject};
}

}  // namespace holdfast::auth
