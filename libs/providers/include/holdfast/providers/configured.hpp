#pragma once

#include <memory>
#include <stop_token>
#include <vector>

#include "holdfast/base/settings.hpp"
#include "holdfast/providers/provider.hpp"

namespace holdfast::providers {

// The adapters whose keys are set; `manual` has none. Makes no call. Throws base::SettingsError if
// only some of a provider's keys are set, or one contradicts PAYMENT_MODE.
// Once `stop` is requested, calls under way and later ones fail at once as `unknown`.
std::vector<std::unique_ptr<Provider>> configured(const base::Settings& settings,
                                                  const std::stop_token& stop = {});

}  // namespace holdfast::providers
