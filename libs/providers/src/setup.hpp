#pragma once

#include <initializer_list>
#include <stop_token>
#include <string>
#include <string_view>

#include "holdfast/base/settings.hpp"

namespace holdfast::providers {

// What adapters are made from. Its functions throw base::SettingsError.
class Setup {
 public:
  Setup(const base::Settings& settings, std::stop_token stop);

  [[nodiscard]] const base::Settings& settings() const { return *settings_; }
  [[nodiscard]] const std::stop_token& stop() const { return stop_; }
  [[nodiscard]] bool live() const { return live_; }

  // True if all are set, false if none is.
  [[nodiscard]] bool has_keys(std::initializer_list<std::string_view> keys) const;
  // With no slash at its end.
  [[nodiscard]] std::string base_url(std::string_view name, std::string_view fallback) const;

 private:
  const base::Settings* settings_;
  std::stop_token stop_;
  bool live_;
};

}  // namespace holdfast::providers
