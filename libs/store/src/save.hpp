#pragma once

#include "holdfast/store/transaction.hpp"

#include "pg/connection.hpp"

namespace holdfast::store {

// Queues one statement for each kind of change that there is.
void queue_changes(pg::Connection& connection, const WorkingSet& state, Journal journal);

}  // namespace holdfast::store
