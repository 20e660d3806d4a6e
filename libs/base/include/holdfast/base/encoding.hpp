#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace holdfast::base {

// In lower case.
std::string to_hex(std::string_view bytes);

// The standard alphabet, with padding.
std::string to_base64(std::string_view bytes);
std::optional<std::string> from_base64(std::string_view text);

// A JSON string with its quotes. Bytes that are not UTF-8 become U+FFFD.
std::string to_json_string(std::string_view text);

}  // namespace holdfast::base
