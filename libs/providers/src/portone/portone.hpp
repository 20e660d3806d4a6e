#pragma once

#include <memory>

#include "holdfast/providers/provider.hpp"

#include "setup.hpp"

namespace holdfast::providers::portone {

// Null if none of its keys is set.
std::unique_ptr<Provider> make(const Setup& setup);

}  // namespace holdfast::providers::portone
