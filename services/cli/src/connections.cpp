#include "connections.hpp"

#include <chrono>
#include <stdexcept>

#include "holdfast/store/schema.hpp"

namespace holdfast::cli {

std::string database_url(const base::Settings& settings) {
  std::string url = settings.required("DATABASE_URL");
  try {
    const store::Database checked{url};
  } catch (const std::invalid_argument& error) {
    throw base::SettingsError{"DATABASE_URL", error.what()};
  }
  return url;
}

void require_schema(store::Database& database) {
  if (store::schema_version(database) < store::required_schema_version()) {
    throw std::runtime_error{"the schema is older than this build: run `holdfast migrate`"};
  }
}

lock::Locks open_locks(const base::Settings& settings, lock::Observer* observer) {
  try {
    // An operator may be much further from Redis than the services are.
    return lock::Locks{{.url = settings.required("REDIS_URL"),
                        .ca_file = settings.text("REDIS_CA_FILE", ""),
                        .timeout = std::chrono::seconds{3},
                        .observer = observer}};
  } catch (const lock::ConfigError& error) {
    throw base::SettingsError{"REDIS_URL", std::string{"cannot be used: "} + error.what()};
  }
}

}  // namespace holdfast::cli
