#pragma once

#include <string>
#include <vector>

namespace holdfast::cli::demo {

// Totals of the services' own metrics, over all replicas.
struct Workload {
  double batches = 0;
  double commands = 0;
  double lock_waits = 0;
  double lock_wait_seconds = 0;
  double contended = 0;

  static Workload scrape(const std::vector<std::string>& metrics_urls);
  [[nodiscard]] Workload since(const Workload& earlier) const;

  [[nodiscard]] double mean_batch() const { return batches > 0 ? commands / batches : 0; }
  [[nodiscard]] double mean_wait_seconds() const {
    return lock_waits > 0 ? lock_wait_seconds / lock_waits : 0;
  }
};

}  // namespace holdfast::cli::demo
