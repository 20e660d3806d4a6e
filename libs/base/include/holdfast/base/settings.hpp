#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "holdfast/base/secret.hpp"

namespace holdfast::base {

// SettingsError{"LISTEN", "must be host:port"} reads "HOLDFAST_LISTEN must be host:port".
class SettingsError : public std::runtime_error {
 public:
  SettingsError(std::string_view name, std::string_view complaint);
};

// The HOLDFAST_* variables. Every name here is given without that prefix. NAME_FILE stands for NAME
// and holds its value in a file, less the last newline. An empty value counts as not set.
// Getters throw SettingsError, which never quotes a value.
class Settings {
 public:
  using Values = std::map<std::string, std::string, std::less<>>;

  struct Range {
    std::int64_t min;
    std::int64_t max;
  };

  explicit Settings(Values values);
  static Settings from_environment();

  [[nodiscard]] std::optional<std::string> find(std::string_view name) const;
  [[nodiscard]] std::string required(std::string_view name) const;
  [[nodiscard]] std::string text(std::string_view name, std::string_view fallback) const;
  [[nodiscard]] std::int64_t integer(std::string_view name, std::int64_t fallback,
                                     Range range) const;
  // Read in any case, and returned as spelt here. The first choice is the default.
  [[nodiscard]] std::string one_of(std::string_view name,
                                   std::initializer_list<std::string_view> choices) const;
  // Comma-separated; empty when not set.
  [[nodiscard]] std::vector<std::string> list(std::string_view name) const;

  [[nodiscard]] std::optional<Secret> find_secret(std::string_view name) const;
  [[nodiscard]] Secret required_secret(std::string_view name) const;
  [[nodiscard]] std::vector<Secret> secret_list(std::string_view name) const;

 private:
  Values values_;
};

}  // namespace holdfast::base
