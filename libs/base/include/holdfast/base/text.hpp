#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace holdfast::base {

std::string_view trim(std::string_view text);

// The trimmed parts that are not empty, as views into `text`.
std::vector<std::string_view> split(std::string_view text, char separator);

// These two are for ASCII, such as the names of headers, whatever the locale.
constexpr char to_lower(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}
bool equal_ignoring_case(std::string_view left, std::string_view right);

// The first value whose name is `name` in any case.
std::optional<std::string_view> find_header(
    std::span<const std::pair<std::string, std::string>> headers, std::string_view name);

// The code points of UTF-8 text.
std::size_t count_characters(std::string_view text);

// The whole of `text` must be a decimal number that fits.
std::optional<std::int64_t> parse_integer(std::string_view text);

}  // namespace holdfast::base
