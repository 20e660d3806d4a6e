#pragma once

#include <cstdint>
#include <optional>

#include "holdfast/domain/payment.hpp"

// Which call a payment needs of its provider next, and when.
namespace holdfast {

enum class Chore : std::uint8_t { send_refund, close, ask };

Chore next_chore(const Payment& payment);
// Unset when nothing more is expected of the provider.
std::optional<Instant> next_due(const Payment& payment, Instant now);

}  // namespace holdfast
