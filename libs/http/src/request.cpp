#include "holdfast/http/request.hpp"

#include <stdexcept>
#include <vector>

#include "holdfast/base/text.hpp"

namespace holdfast::http {

std::string_view Request::param(std::string_view name) const {
  const auto value = find_field(params, name);
  if (!value) throw std::logic_error{"the route has no parameter " + std::string{name}};
  return *value;
}

std::optional<std::string_view> Request::query_value(std::string_view name) const {
  return find_field(query, name);
}

std::optional<std::string_view> Request::header(std::string_view name) const {
  return base::find_header(headers, name);
}

void Request::log(log::Level level, std::string_view message, log::Fields fields) const {
  if (!log::enabled(level)) return;
  std::vector<log::Field> all{
      {"request_id", id}, {"traceparent", traceparent}, {"method", method}, {"path", path}};
  all.append_range(fields);
  log::write(level, message, all);
}

}  // namespace holdfast::http
