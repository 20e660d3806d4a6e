#pragma once

#include "database.hpp"

namespace holdfast::testing {

// Recounts units, coupons, likes and money in the most naive way. Throws what is broken.
void check_promises(const Database& database, Instant now);

}  // namespace holdfast::testing
