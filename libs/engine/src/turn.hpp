#pragma once

#include <span>

#include "holdfast/base/log_throttle.hpp"
#include "holdfast/engine/engine.hpp"
#include "holdfast/store/database.hpp"

#include "job.hpp"
#include "metrics.hpp"

namespace holdfast::engine {

// The part of a turn that happens in the database. Safe from several threads.
class Transactor {
 public:
  Transactor(const Config& config, EngineMetrics& metrics)
      : config_(&config), metrics_(&metrics), database_(config.database_url, config.workers) {}

  // Gives the jobs the keys that their rows reveal, without locking anything.
  void look_up(std::span<Job* const> jobs);

  // Leaves each job with its result, with the key that blocks it, or to start over. No result is
  // set that does not rest on a commit. A job whose data is at fault fails alone.
  void run(std::span<Job* const> jobs);

 private:
  void attempt(std::span<Job* const> jobs);
  TurnFailure report(const std::exception& error);

  const Config* config_;
  EngineMetrics* metrics_;
  store::Database database_;
  log::Throttle throttle_;
};

}  // namespace holdfast::engine
