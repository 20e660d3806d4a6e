#pragma once

#include <cstdint>
#include <string>

#include "holdfast/store/database.hpp"

namespace holdfast::store {

// The version that this build needs. A newer one also serves, so that old pods run on during an
// upgrade: a migration only adds to what the release before it uses.
std::int64_t required_schema_version();

// 0 for an empty database.
std::int64_t schema_version(Database& database);

struct Migrated {
  std::int64_t from = 0;
  std::int64_t to = 0;
};

// Applies what is missing, all or none. Safe when several processes run it at once.
Migrated migrate(const std::string& database_url);

}  // namespace holdfast::store
