#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <utility>

namespace holdfast {

// An enum has one spelling for API, database and metrics: an array in the order of its values,
// returned by a `names(Enum)` declared beside it.
template <typename Enum>
concept Named = requires(Enum value) { names(value); };

template <Named Enum>
constexpr std::string_view name_of(Enum value) {
  static constexpr auto all = names(Enum{});
  return all.at(std::to_underlying(value));
}

template <Named Enum>
constexpr std::optional<Enum> from_name(std::string_view name) {
  static constexpr auto all = names(Enum{});
  for (std::size_t index = 0; index < all.size(); ++index) {
    if (all.at(index) == name) return static_cast<Enum>(index);
  }
  return std::nullopt;
}

}  // namespace holdfast
