// The input is "<timestamp header>|<signature header>", for one body and one key.

#include "signatures.hpp"

#include <array>

#include "fuzz.hpp"

void holdfast::fuzz::check(std::string_view input) {
  const std::string_view time = input.substr(0, input.find('|'));
  const std::string_view signature = input.substr(input.find('|') + 1);
  const providers::Webhook webhook{.body = "{}", .header = [&](std::string_view name) {
                                     if (name == "webhook-id") return std::string_view("id");
                                     return name == "webhook-timestamp" ? time : signature;
                                   }};
  const std::array keys{base::Secret{"key"}};
  const Instant now{std::chrono::seconds{1'900'000'000}};

  // The seeds have the only signatures that a mutation could have kept.
  if (providers::has_stripe_signature(webhook, keys, now)) {
    require(
        signature.contains("t=1900000000") &&
        signature.contains("v1=f9f80f30f10c35888fa982cbea5da54c7751cb2516ebf4a2e5ad7204ed86b928"));
  }
  if (providers::has_standard_signature(webhook, keys, now)) {
    require(time == "1900000000" &&
            signature.contains("v1,Hkwsq/XI9MQvtGVqB6Sr+77PmeDo3xhqZ2DDudwfhFk="));
  }
}
