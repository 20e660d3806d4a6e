#include "stripe_requests.hpp"

#include <algorithm>

#include "holdfast/base/text.hpp"

#include "json.hpp"
#include "provider.hpp"

namespace holdfast::sandbox::stripe {

http::Response error_reply(const Error& error) {
  json::object fields{{"type", error.type}, {"message", error.message}};
  if (!error.code.empty()) fields["code"] = error.code;
  if (!error.param.empty()) fields["param"] = error.param;
  json::object body;
  body["error"] = std::move(fields);
  return reply(error.status, body);
}

Params::Params(const http::Request& request)
    : fields_(request.method == "POST" ? http::parse_form(request.body) : request.query) {}

void Params::allow_only(std::initializer_list<std::string_view> names) const {
  for (const auto& field : fields_) {
    const std::string name = field.first.substr(0, field.first.find('['));
    if (!std::ranges::contains(names, name)) {
      throw Invalid{error_reply({.code = "parameter_unknown",
                                 .param = name,
                                 .message = "Received unknown parameter: " + name})};
    }
  }
}

std::string Params::text(std::string_view name) const {
  return std::string{http::find_field(fields_, name).value_or("")};
}

std::string Params::required(std::string_view name) const {
  std::string value = text(name);
  if (value.empty()) {
    throw Invalid{error_reply({.code = "parameter_missing",
                               .param = name,
                               .message = "Missing required param: " + std::string{name} + '.'})};
  }
  return value;
}

std::optional<std::int64_t> Params::positive(std::string_view name) const {
  const auto value = http::find_field(fields_, name);
  if (!value) return std::nullopt;
  const auto number = base::parse_integer(*value);
  if (!number || *number < 1) {
    throw Invalid{error_reply({.code = "parameter_invalid_integer",
                               .param = name,
                               .message = "This value must be an integer of 1 or more."})};
  }
  return number;
}

http::Fields Params::nested(std::string_view name) const {
  const std::string start = std::string{name} + '[';
  http::Fields found;
  for (const auto& [key, value] : fields_) {
    if (key.starts_with(start) && key.ends_with(']')) {
      found.emplace_back(key.substr(start.size(), key.size() - start.size() - 1), value);
    }
  }
  return found;
}

}  // namespace holdfast::sandbox::stripe
