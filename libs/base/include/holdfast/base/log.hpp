#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>
#include <variant>

namespace holdfast::base {
class Settings;
}

// One JSON object per line on standard error, from any thread:
//   log::warn("refund failed", {{"refund_id", id}, {"attempt", 3}});
namespace holdfast::log {

enum class Level : std::uint8_t { debug, info, warn, error };

// Refers to its key and text, so make it in the call. A field with empty text is left out.
struct Field {
  Field(std::string_view name, std::string_view text) : key(name), value(text) {}
  template <std::integral Number>
  Field(std::string_view name, Number number)
      : key(name), value(static_cast<std::int64_t>(number)) {}
  template <std::floating_point Number>
  Field(std::string_view name, Number number) : key(name), value(static_cast<double>(number)) {}

  std::string_view key;
  std::variant<std::string_view, std::int64_t, double> value;
};

using Fields = std::initializer_list<Field>;

// Lines below `level` are dropped. It starts as info.
void set_level(Level level);
// Reads LOG_LEVEL.
void configure(const base::Settings& settings);
bool enabled(Level level);

void write(Level level, std::string_view message, std::span<const Field> fields) noexcept;

inline void debug(std::string_view message, Fields fields = {}) noexcept {
  write(Level::debug, message, fields);
}
inline void info(std::string_view message, Fields fields = {}) noexcept {
  write(Level::info, message, fields);
}
inline void warn(std::string_view message, Fields fields = {}) noexcept {
  write(Level::warn, message, fields);
}
inline void error(std::string_view message, Fields fields = {}) noexcept {
  write(Level::error, message, fields);
}

}  // namespace holdfast::log
