#pragma once

#include <string>

#include "holdfast/base/settings.hpp"
#include "holdfast/lock/locks.hpp"
#include "holdfast/store/database.hpp"

// How commands reach the servers. These throw base::SettingsError.
namespace holdfast::cli {

std::string database_url(const base::Settings& settings);

// Also throws if the database is unreachable, or its schema older than this build's.
void require_schema(store::Database& database);

lock::Locks open_locks(const base::Settings& settings, lock::Observer* observer = nullptr);

}  // namespace holdfast::cli
