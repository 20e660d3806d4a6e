#pragma once

#include <functional>

#include "holdfast/service/call.hpp"

#include "routes.hpp"

namespace holdfast::payment {

// Asks the payment's provider, commits what it says, and then calls `then` on a thread that may
// block: with the decision, or with why there is none, a full queue included. What `then` throws
// answers the call.
void inquire(const service::Call& call, Context context, const Payment& payment,
             const std::function<void(const Outcome&)>& then);

}  // namespace holdfast::payment
