#include "fields.hpp"

#include <algorithm>

#include "holdfast/base/random.hpp"
#include "holdfast/providers/merchant_uid.hpp"

namespace holdfast::providers {
namespace {

constexpr std::string_view uid_prefix = "hf";
constexpr std::size_t uid_length = 28;
constexpr std::string_view reason_prefix = "holdfast ";

bool is_lower_or_digit(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9');
}

}  // namespace

MerchantUid new_merchant_uid() {
  return {std::string{uid_prefix} + base::random_token(uid_length - uid_prefix.size())};
}

std::optional<MerchantUid> as_merchant_uid(std::string_view text) {
  if (text.size() != uid_length || !text.starts_with(uid_prefix) || !as_reference(text)) {
    return std::nullopt;
  }
  return MerchantUid{std::string{text}};
}

std::optional<std::string> as_reference(std::string_view text) {
  constexpr std::size_t longest = 40;
  if (text.empty() || text.size() > longest || !std::ranges::all_of(text, is_lower_or_digit)) {
    return std::nullopt;
  }
  return std::string{text};
}

std::optional<std::string> as_provider_id(std::string_view text) {
  constexpr std::size_t longest = 255;
  const auto is_visible = [](char letter) { return letter > ' ' && letter <= '~'; };
  if (text.empty() || text.size() > longest || !std::ranges::all_of(text, is_visible)) {
    return std::nullopt;
  }
  return std::string{text};
}

std::string read_id(const Json& field) {
  auto id = as_provider_id(field.text());
  if (!id) field.reject();
  return *std::move(id);
}

Currency read_currency(const Json& field) {
  const auto currency = Currency::parse(field.text());
  if (!currency) field.reject();
  return *currency;
}

Amount checked_amount(const Json& field, std::optional<Amount> amount) {
  if (!amount || *amount <= 0 || *amount > max_amount) field.reject();
  return *amount;
}

Amount read_amount(const Json& field) {
  return checked_amount(field, field.integer());
}

std::string remark(const Json& field, std::string_view fallback) {
  const std::string_view whole = field.text().empty() ? fallback : field.text();
  std::size_t length = std::min<std::size_t>(whole.size(), 300);
  // Cut between UTF-8 characters.
  while (length < whole.size() && (static_cast<unsigned char>(whole[length]) & 0xC0U) == 0x80U) {
    --length;
  }
  std::string text{whole.substr(0, length)};
  std::ranges::replace_if(text, [](unsigned char byte) { return byte < ' '; }, ' ');
  return text;
}

std::string reason_for(std::string_view reference) {
  return std::string{reason_prefix}.append(reference);
}

std::optional<std::string> reference_in(std::string_view reason) {
  if (!reason.starts_with(reason_prefix)) return std::nullopt;
  return as_reference(reason.substr(reason_prefix.size()));
}

}  // namespace holdfast::providers
