#pragma once

#include "holdfast/store/queries.hpp"

#include "pg/columns.hpp"

namespace holdfast::store {

// A statement for a page of reservation ids, and its parameters after those of `bounds_by_uuid`.
struct ReservationSearch {
  const char* sql = nullptr;
  pg::Parameters parameters;
};

// Chooses the index to walk. What it does not cover is checked row by row.
ReservationSearch plan_search(Database& database, const ReservationFilter& filter);

}  // namespace holdfast::store
