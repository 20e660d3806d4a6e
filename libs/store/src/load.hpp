#pragma once

#include "holdfast/domain/needs.hpp"

#include "pg/connection.hpp"

namespace holdfast::store {

inline constexpr auto begin_snapshot = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY";

// Loads the reads into `state`, in the same round trip as whatever is queued.
// `then`, if given, is queued after them.
void load(pg::Connection& connection, const Reads& reads, WorkingSet& state,
          const char* then = nullptr);

}  // namespace holdfast::store
