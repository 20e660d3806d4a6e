#pragma once

#include <chrono>
#include <span>

#include "holdfast/base/secret.hpp"
#include "holdfast/providers/provider.hpp"

// Each passes if any of the keys made any of the signatures, so that a key can be rotated.
namespace holdfast::providers {

bool has_stripe_signature(const Webhook& webhook, std::span<const base::Secret> keys, Instant now);

// The Standard Webhooks scheme. `keys` are already decoded.
bool has_standard_signature(const Webhook& webhook, std::span<const base::Secret> keys,
                            Instant now);

}  // namespace holdfast::providers
