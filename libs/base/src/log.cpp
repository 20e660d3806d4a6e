#include "holdfast/base/log.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <string>
#include <utility>

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include "holdfast/base/encoding.hpp"
#include "holdfast/base/settings.hpp"
#include "holdfast/base/time.hpp"

namespace holdfast::log {
namespace {

// Both in the order of Level.
constexpr std::array<std::string_view, 4> names{"debug", "info", "warn", "error"};
constexpr std::array spdlog_levels{spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
                                   spdlog::level::err};

// A text from outside can be of any length.
constexpr std::size_t text_limit = 2048;

spdlog::level::level_enum to_spdlog(Level level) {
  return spdlog_levels.at(std::to_underlying(level));
}

// Never destroyed, because a library's thread may still write while the process exits.
spdlog::logger& logger() {
  static auto* const instance = [] {
    auto* const made =
        new spdlog::logger{"holdfast", std::make_shared<spdlog::sinks::stderr_sink_mt>()};
    made->set_pattern("%v");
    return made;
  }();
  return *instance;
}

std::string to_json(std::string_view text) {
  return base::to_json_string(text.substr(0, text_limit));
}
std::string to_json(std::int64_t number) {
  return std::to_string(number);
}
std::string to_json(double number) {
  return std::isfinite(number) ? std::to_string(number) : "null";
}

}  // namespace

void set_level(Level level) {
  logger().set_level(to_spdlog(level));
}

void configure(const base::Settings& settings) {
  const std::string name = settings.one_of("LOG_LEVEL", {"info", "debug", "warn", "error"});
  set_level(static_cast<Level>(std::ranges::find(names, name) - names.begin()));
}

bool enabled(Level level) {
  return logger().should_log(to_spdlog(level));
}

void write(Level level, std::string_view message, std::span<const Field> fields) noexcept {
  if (!enabled(level)) return;
  std::string line = R"({"time":")";
  base::append_rfc3339(line, base::now());
  line.append(R"(","level":")").append(names.at(std::to_underlying(level)));
  line.append(R"(","message":)").append(to_json(message));
  for (const Field& field : fields) {
    const std::string value = std::visit([](auto held) { return to_json(held); }, field.value);
    if (value != R"("")") line.append(",").append(to_json(field.key)).append(":").append(value);
  }
  line += '}';
  logger().log(to_spdlog(level), spdlog::string_view_t{line});
}

}  // namespace holdfast::log
