#pragma once

#include <optional>
#include <string_view>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "holdfast/http/response.hpp"

namespace holdfast::sandbox {

namespace json = boost::json;

inline http::Response reply(int status, const json::object& body) {
  return http::Response::json(status, json::serialize(body));
}

// Nothing if it is not a JSON object.
inline std::optional<json::object> parse_object(std::string_view text) {
  boost::system::error_code error;
  json::value value = json::parse(text, error);
  if (!value.is_object()) return std::nullopt;
  return std::move(value.get_object());
}

inline json::object to_object(const http::Fields& fields) {
  json::object object;
  for (const auto& [key, value] : fields) object[key] = value;
  return object;
}

// Null if it is absent or null.
inline const json::value* member(const json::object& object, std::string_view key) {
  const json::value* const value = object.if_contains(key);
  return value != nullptr && !value->is_null() ? value : nullptr;
}

// Empty unless it is a string.
inline std::string text_of(const json::object& object, std::string_view key) {
  const json::value* const value = member(object, key);
  return value != nullptr && value->is_string() ? std::string{value->get_string()} : "";
}

}  // namespace holdfast::sandbox
