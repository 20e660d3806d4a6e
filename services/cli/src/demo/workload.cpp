#include "demo/workload.hpp"

#include <array>
#include <stdexcept>
#include <utility>

#include "holdfast/base/text.hpp"
#include "holdfast/client/client.hpp"

namespace holdfast::cli::demo {
namespace {

constexpr auto metrics = std::to_array<std::pair<std::string_view, double Workload::*>>({
    {"holdfast_batch_size_count", &Workload::batches},
    {"holdfast_batch_size_sum", &Workload::commands},
    {"holdfast_lock_wait_seconds_count", &Workload::lock_waits},
    {"holdfast_lock_wait_seconds_sum", &Workload::lock_wait_seconds},
    {"holdfast_lock_contended_total", &Workload::contended},
});

}  // namespace

Workload Workload::scrape(const std::vector<std::string>& metrics_urls) {
  const client::Client client;
  Workload totals;
  for (const std::string& url : metrics_urls) {
    const auto reply = client.send({.url = url + "/metrics"});
    if (!reply || !reply->ok()) throw std::runtime_error{"cannot read " + url + "/metrics"};
    for (const std::string_view line : base::split(reply->body, '\n')) {
      for (const auto& [name, total] : metrics) {
        if (line.substr(0, line.find_first_of("{ ")) != name) continue;
        totals.*total += std::stod(std::string{line.substr(line.rfind(' '))});
      }
    }
  }
  return totals;
}

Workload Workload::since(const Workload& earlier) const {
  Workload difference = *this;
  for (const auto& [name, total] : metrics) difference.*total -= earlier.*total;
  return difference;
}

}  // namespace holdfast::cli::demo
