#include "holdfast/base/metrics.hpp"

#include <chrono>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <utility>

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/text_serializer.h>
#include <unistd.h>

namespace holdfast::base {
namespace {

double resident_bytes() {
  double total_pages = 0;
  double resident_pages = 0;
  std::ifstream{"/proc/self/statm"} >> total_pages >> resident_pages;
  return resident_pages * static_cast<double>(sysconf(_SC_PAGESIZE));
}

double open_files() {
  std::error_code ignored;
  return static_cast<double>(
      std::distance(std::filesystem::directory_iterator{"/proc/self/fd", ignored}, {}));
}

}  // namespace

Metrics::Metrics() {
  const auto gauge = [this](const char* name, const char* help) -> prometheus::Gauge& {
    return prometheus::BuildGauge().Name(name).Help(help).Register(registry_).Add({});
  };
  gauge("process_start_time_seconds", "When the process started.").SetToCurrentTime();
  auto& memory = gauge("process_resident_memory_bytes", "Resident memory.");
  auto& files = gauge("process_open_fds", "Open file descriptors.");
  auto& cpu = prometheus::BuildCounter()
                  .Name("process_cpu_seconds_total")
                  .Help("User and system CPU time.")
                  .Register(registry_)
                  .Add({});
  before_scrape([&memory, &files, &cpu] {
    memory.Set(resident_bytes());
    files.Set(open_files());
    cpu.Increment((static_cast<double>(std::clock()) / CLOCKS_PER_SEC) - cpu.Value());
  });
}

void Metrics::before_scrape(std::function<void()> refresh) {
  const std::scoped_lock lock{mutex_};
  refreshers_.push_back(std::move(refresh));
}

std::string Metrics::text() {
  const std::scoped_lock lock{mutex_};
  for (const auto& refresh : refreshers_) refresh();
  return prometheus::TextSerializer{}.Serialize(registry_.Collect());
}

}  // namespace holdfast::base
