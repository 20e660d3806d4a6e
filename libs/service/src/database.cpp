#include "holdfast/service/database.hpp"

#include <stdexcept>

#include "holdfast/store/schema.hpp"

namespace holdfast::service {

std::string database_url(const base::Settings& settings) {
  std::string url = settings.required("DATABASE_URL");
  try {
    const store::Database checked(url);
  } catch (const std::invalid_argument& error) {
    throw base::SettingsError("DATABASE_URL", error.what());
  }
  return url;
}

void require_schema(store::Database& database) {
  const std::int64_t found = store::schema_version(database);
  if (found >= store::required_schema_version()) return;
  throw std::runtime_error(
      "the database's schema is at version " + std::to_string(found) + ", and this build needs " +
      std::to_string(store::required_schema_version()) + ": run `holdfast migrate`");
}

}  // namespace holdfast::service
