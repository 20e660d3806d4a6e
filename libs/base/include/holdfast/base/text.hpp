#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace holdfast::base {

std::string_view trim(std::string_view text);

// The trimmed parts that are not empty, as views into `text`.
std::vector<std::string_view> split(std::string_view text, char separator);

// For ASCII, such as the names of headers.
bool equal_ignoring_case(std::string_view left, std::string_view right);

// The whole of `text` must be a decimal number that fits.
std::optional<std::int64_t> parse_integer(std::string_view text);

}  // namespace holdfast::base
