#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace holdfast::client {

using Fields = std::vector<std::pair<std::string, std::string>>;

inline constexpr std::string_view form_content_type = "application/x-www-form-urlencoded";

// Percent-encodes all but the unreserved characters: for one path segment or query value.
std::string url_encode(std::string_view text);

// "a=1&b=2", for a form body or a query string.
std::string form_encode(const Fields& fields);

// Whether `url` names this machine, where plain HTTP exposes nothing.
bool is_loopback(std::string_view url);

}  // namespace holdfast::client
