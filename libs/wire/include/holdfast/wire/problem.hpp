#pragma once

#include "holdfast/domain/refusal.hpp"
#include "holdfast/http/response.hpp"

namespace holdfast::wire {

http::Problem problem_of(const Refusal& refusal);

// Ends a handler with the refusal as its reply.
[[noreturn]] void raise(const std::unexpected<Refusal>& refusal);

}  // namespace holdfast::wire
