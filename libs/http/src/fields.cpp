#include "holdfast/http/fields.hpp"

#include <algorithm>
#include <ranges>

#include "percent.hpp"
#include "problems.hpp"

namespace holdfast::http {

std::optional<std::string_view> find_field(const Fields& fields, std::string_view name) {
  const auto found = std::ranges::find(fields, name, &Fields::value_type::first);
  if (found == fields.end()) return std::nullopt;
  return found->second;
}

// Boost.URL's own query parser refuses characters that browsers leave as they are, such as "|".
Fields parse_form(std::string_view text) {
  constexpr std::size_t field_limit = 256;
  Fields fields;
  for (const auto piece : std::views::split(text, '&')) {
    const std::string_view field{piece};
    if (field.empty()) continue;
    if (fields.size() == field_limit) throw malformed("There are more than 256 parameters.");
    const auto name = field.substr(0, field.find('='));
    const auto value = field.substr(std::min(name.size() + 1, field.size()));
    fields.emplace_back(percent_decode(name, Plus::is_space),
                        percent_decode(value, Plus::is_space));
  }
  return fields;
}

}  // namespace holdfast::http
