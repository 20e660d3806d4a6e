#pragma once

#include <charconv>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

namespace holdfast::lock::detail {

// Nothing unless the whole text is a number that fits.
template <class Number>
[[nodiscard]] std::optional<Number> to_number(std::string_view text, int base = 10) {
  Number number{};
  const char* const last = std::to_address(text.end());
  const auto [end, error] = std::from_chars(std::to_address(text.begin()), last, number, base);
  return error == std::errc{} && end == last ? std::optional{number} : std::nullopt;
}

// What comes before and after the first separator; without one, all and nothing.
[[nodiscard]] inline std::pair<std::string_view, std::string_view> cut(std::string_view text,
                                                                       char separator) {
  const auto at = text.find(separator);
  if (at == std::string_view::npos) return {text, {}};
  return {text.substr(0, at), text.substr(at + 1)};
}

}  // namespace holdfast::lock::detail
