#include "json.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

namespace holdfast::scenarios {
namespace {

using Value = boost::json::value;

void lay_over(Value& target, const Value& changes) {
  if (!target.is_object() || !changes.is_object()) {
    target = changes;
    return;
  }
  for (const auto& [name, change] : changes.get_object()) {
    lay_over(target.get_object()[name], change);
  }
}

bool fits(const Value& value, const Value& pattern) {
  if (value.is_array() && pattern.is_array()) {
    return std::ranges::equal(value.get_array(), pattern.get_array(), fits);
  }
  if (!value.is_object() || !pattern.is_object()) return value == pattern;
  return std::ranges::all_of(pattern.get_object(), [&](const auto& member) {
    const Value* const found = value.get_object().if_contains(member.key());
    return found && fits(*found, member.value());
  });
}

}  // namespace

Json::Member::Member(std::string_view member_name, Json member_value)
    : name{member_name}, value(std::move(member_value)) {}

Json::Json(std::nullptr_t) {}
Json::Json(bool value) : Json(of(value)) {}
Json::Json(int value) : Json(of(value)) {}
Json::Json(std::int64_t value) : Json(of(value)) {}
Json::Json(const char* text) : Json(of(text)) {}
Json::Json(const std::string& text) : Json(of(boost::json::string(text))) {}

Json::Json(std::initializer_list<Member> members) {
  boost::json::object object;
  for (const Member& member : members) object[member.name] = member.value.value();
  *this = of(std::move(object));
}

Json::Json(const std::vector<Json>& elements) {
  boost::json::array array;
  for (const Json& element : elements) array.push_back(element.value());
  *this = of(std::move(array));
}

Json Json::array(std::initializer_list<Json> elements) {
  return std::vector<Json>(elements);
}

Json Json::parse(std::string_view text) {
  return of(boost::json::parse(text));
}

Json Json::of(Value value) {
  Json json;
  json.value_ = std::make_shared<const Value>(std::move(value));
  return json;
}

const Value& Json::value() const {
  static const Value null;
  return value_ ? *value_ : null;
}

Json Json::operator[](std::string_view name) const {
  if (!has(name)) throw std::out_of_range{"no member " + std::string{name} + " in " + dump()};
  return of(value().at(name));
}

std::vector<Json> Json::elements() const {
  std::vector<Json> elements;
  for (const Value& element : value().as_array()) elements.push_back(of(element));
  return elements;
}

std::string Json::text() const {
  return std::string{value().as_string()};
}

std::int64_t Json::number() const {
  return value().as_int64();
}

bool Json::is_null() const {
  return value().is_null();
}

bool Json::has(std::string_view name) const {
  return value().is_object() && value().get_object().contains(name);
}

std::string Json::dump() const {
  return boost::json::serialize(value());
}

Json Json::with(const Json& changes) const {
  Value changed = value();
  if (!changes.is_null()) lay_over(changed, changes.value());
  return of(std::move(changed));
}

Json Json::pluck(std::string_view name) const {
  std::vector<Json> members = elements();
  for (Json& member : members) member = member[name];
  return members;
}

bool Json::matches(const Json& pattern) const {
  return fits(value(), pattern.value());
}

bool Json::operator==(const Json& other) const {
  return value() == other.value();
}

}  // namespace holdfast::scenarios
