#pragma once

#include "holdfast/domain/ids.hpp"

namespace holdfast::providers {

// Random, and of the shape by which the adapters know a payment as ours.
MerchantUid new_merchant_uid();

}  // namespace holdfast::providers
