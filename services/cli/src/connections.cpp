#include "connections.hpp"

#include <chrono>

namespace holdfast::cli {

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
