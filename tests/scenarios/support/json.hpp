#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace boost::json {
class value;  // NOLINT(readability-identifier-naming)
}

namespace holdfast::scenarios {

/// An immutable JSON value, written as `{{"price", {{"base", 100}}}}`. It keeps Boost.JSON, which
/// is slow to compile, out of the scenarios.
class Json {
 public:
  struct Member;

  Json(std::nullptr_t = nullptr);
  Json(bool value);
  Json(int value);
  Json(std::int64_t value);
  Json(const char* text);
  Json(const std::string& text);
  Json(std::initializer_list<Member> members);
  Json(const std::vector<Json>& elements);
  static Json array(std::initializer_list<Json> elements);
  static Json parse(std::string_view text);

  /// These throw if the value is of another type, or has no such part.
  Json operator[](std::string_view name) const;
  [[nodiscard]] std::vector<Json> elements() const;
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::int64_t number() const;

  [[nodiscard]] bool is_null() const;
  [[nodiscard]] bool has(std::string_view name) const;
  [[nodiscard]] std::string dump() const;

  /// This with the members of `changes` laid over it, at every depth.
  [[nodiscard]] Json with(const Json& changes) const;
  /// One member of each element.
  [[nodiscard]] Json pluck(std::string_view name) const;
  /// Equality, except that objects here may have members that `pattern` does not name.
  [[nodiscard]] bool matches(const Json& pattern) const;
  bool operator==(const Json& other) const;

 private:
  static Json of(boost::json::value value);

  std::shared_ptr<const boost::json::value> value_;  // Empty for null.
  [[nodiscard]] const boost::json::value& value() const;
};

struct Json::Member {
  Member(std::string_view member_name, Json member_value);

  std::string_view name;
  Json value;
};

}  // namespace holdfast::scenarios
