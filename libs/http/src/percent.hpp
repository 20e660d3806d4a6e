#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace holdfast::http {

enum class Plus : std::uint8_t { is_plus, is_space };

// Throws a `malformed` ProblemError.
std::string percent_decode(std::string_view text, Plus plus);

}  // namespace holdfast::http
