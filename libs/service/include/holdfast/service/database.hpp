#pragma once

#include <string>

#include "holdfast/base/settings.hpp"
#include "holdfast/store/database.hpp"

namespace holdfast::service {

// Throws base::SettingsError if it is missing or malformed.
std::string database_url(const base::Settings& settings);

// Throws store::DatabaseError if there is no answer, and names the command to run if the schema is
// older than this build's.
void require_schema(store::Database& database);

}  // namespace holdfast::service
