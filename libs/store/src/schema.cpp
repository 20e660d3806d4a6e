#include "holdfast/store/schema.hpp"

#include <algorithm>
#include <array>

#include "advisory_locks.hpp"
#include "pg/connection.hpp"

namespace holdfast::store {
namespace {

constexpr auto migrations = std::to_array<const char*>({
#include "migrations.inc"
});

std::int64_t version_of(pg::Connection& connection) {
  if (!connection.value<bool>("SELECT to_regclass('schema_migrations') IS NOT NULL")) return 0;
  return connection.value<std::int64_t>("SELECT coalesce(max(version), 0) FROM schema_migrations");
}

}  // namespace

std::int64_t required_schema_version() {
  return std::ssize(migrations);
}

std::int64_t schema_version(Database& database) {
  return version_of(*database.lease());
}

Migrated migrate(const std::string& database_url) {
  pg::check_url(database_url);
  pg::Connection connection(database_url, pg::Connection::Use::maintenance);
  // Before the transaction, so that it sees all that a rival did. Closing releases the lock.
  connection.run("SELECT pg_advisory_lock($1)", pg::parameters(advisory_locks::migration));
  connection.queue("BEGIN");
  connection.run(R"sql(
    CREATE TABLE IF NOT EXISTS schema_migrations (
      version    bigint PRIMARY KEY,
      applied_at timestamptz NOT NULL DEFAULT now()))sql");
  const std::int64_t from = version_of(connection);
  for (std::int64_t version = from + 1; version <= required_schema_version(); ++version) {
    connection.run_script(migrations.at(version - 1));
    connection.run("INSERT INTO schema_migrations (version) VALUES ($1)", pg::parameters(version));
  }
  connection.run("COMMIT");
  return {.from = from, .to = std::max(from, required_schema_version())};
}

}  // namespace holdfast::store
