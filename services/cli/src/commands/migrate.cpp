#include <iostream>

#include <boost/json/value.hpp>

#include "holdfast/store/schema.hpp"

#include "command.hpp"
#include "connections.hpp"
#include "output.hpp"

namespace holdfast::cli {
namespace {

Exit migrate(const Invocation& invocation) {
  const auto [from, to] = store::migrate(database_url(invocation.settings));
  if (invocation.json) {
    print_json({{"from", from}, {"to", to}});
  } else if (from == to) {
    std::cout << "The schema is up to date, at version " << to << ".\n";
  } else {
    std::cout << "Migrated the schema from version " << from << " to " << to << ".\n";
  }
  return Exit::ok;
}

const Registration registration{{
    .name = "migrate",
    .summary = "Create or upgrade the database's schema",
    .examples = {"HOLDFAST_DATABASE_URL=postgresql://holdfast@localhost/holdfast holdfast migrate"},
    .run = migrate,
}};

}  // namespace
}  // namespace holdfast::cli
