#pragma once

#include <memory>
#include <ostream>
#include <stop_token>
#include <string>
#include <string_view>

#include "holdfast/base/settings.hpp"
#include "holdfast/providers/provider.hpp"

namespace holdfast {

void PrintTo(ProviderName name, std::ostream* out);

}  // namespace holdfast

namespace holdfast::providers::rig {

using Values = base::Settings::Values;

// Test-mode keys of all three providers, whose APIs are at `url`, with `changes` on top.
Values keys(const std::string& url, const Values& changes = {});
std::unique_ptr<Provider> adapter(ProviderName name, const Values& values,
                                  const std::stop_token& stop = {});

Money money(Amount amount, std::string_view currency = "KRW");
Order new_order(Money due = money(10'000));

// The real holdfast-sandbox, started on first use.
const std::string& sandbox_url();
// These throw unless the answer is 200.
void post(const std::string& path, const std::string& body = "");
// The number at a JSON pointer of the answer.
std::int64_t number_at(const std::string& path, std::string_view pointer);

// "paid 10000 KRW; refund 400 succeeded ours", "declined", or "unknown: ...". Refunds are sorted.
std::string told(const Answer<Observation>& answer);
std::string told(const Answer<ObservedRefund>& answer);
std::string told(const Answer<Checkout>& answer);

}  // namespace holdfast::providers::rig
