#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace holdfast::http {

// Names and values in the order given; a name may repeat.
using Fields = std::vector<std::pair<std::string, std::string>>;

// The first value of exactly that name.
std::optional<std::string_view> find_field(const Fields& fields, std::string_view name);

// Decodes a query string or an application/x-www-form-urlencoded body. Throws a `malformed`
// ProblemError. The values can be any bytes, NUL included.
Fields parse_form(std::string_view text);

}  // namespace holdfast::http
