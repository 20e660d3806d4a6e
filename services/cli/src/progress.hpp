#pragma once

#include <chrono>
#include <cstdint>
#include <mutex>
#include <string>

namespace holdfast::cli {

// On standard error: a bar on a terminal, and otherwise a line now and then. Safe from any thread.
class Progress {
 public:
  Progress(std::string task, std::int64_t total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void advance();

 private:
  void show();

  std::string task_;
  std::int64_t total_;
  std::int64_t done_ = 0;
  bool on_terminal_;
  std::chrono::steady_clock::time_point shown_at_ = std::chrono::steady_clock::now();
  std::mutex mutex_;
};

}  // namespace holdfast::cli
