#include "holdfast/providers/configured.hpp"

#include "iamport/iamport.hpp"
#include "portone/portone.hpp"
#include "setup.hpp"
#include "stripe/stripe.hpp"

namespace holdfast::providers {

std::vector<std::unique_ptr<Provider>> configured(const base::Settings& settings,
                                                  const std::stop_token& stop) {
  const Setup setup{settings, stop};
  std::vector<std::unique_ptr<Provider>> providers;
  for (const auto make : {stripe::make, portone::make, iamport::make}) {
    if (auto provider = make(setup)) providers.push_back(std::move(provider));
  }
  return providers;
}

}  // namespace holdfast::providers
