#pragma once

#include <functional>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <prometheus/registry.h>

namespace holdfast::base {

// A process's metrics. Each part registers its own at start and keeps references to them, because
// looking one up by its labels is too slow for a request. http::metrics_routes serves them.
class Metrics {
 public:
  // Starts with the standard process_* figures: CPU, memory and open files.
  Metrics();

  prometheus::Family<prometheus::Counter>& counters(const char* name, const char* help);
  prometheus::Family<prometheus::Gauge>& gauges(const char* name, const char* help);
  prometheus::Family<prometheus::Histogram>& histograms(const char* name, const char* help);
  // One counter, at zero, for each value of `label`, in that order. `others` are on all of them.
  std::vector<prometheus::Counter*> counters_by(const char* name, const char* help,
                                                const char* label,
                                                std::span<const std::string_view> values,
                                                prometheus::Labels others = {});

  // For gauges that are read rather than kept up. `refresh` must not block, and what it refers to
  // must outlive the last call of text().
  void before_scrape(std::function<void()> refresh);

  // In Prometheus's text format.
  [[nodiscard]] std::string text();

 private:
  prometheus::Registry registry_;
  std::mutex mutex_;
  std::vector<std::function<void()>> refreshers_;
};

}  // namespace holdfast::base
