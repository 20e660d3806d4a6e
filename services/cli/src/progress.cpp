#include "progress.hpp"

#include <algorithm>
#include <iostream>

#include <unistd.h>

namespace holdfast::cli {

using namespace std::chrono_literals;

Progress::Progress(std::string task, std::int64_t total)
    : task_(std::move(task)), total_(total), on_terminal_(isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() {
  if (done_ == 0) return;
  show();
  if (on_terminal_) std::cerr << '\n';
}

void Progress::advance() {
  const std::scoped_lock lock(mutex_);
  ++done_;
  if (std::chrono::steady_clock::now() - shown_at_ >= (on_terminal_ ? 100ms : 10s)) show();
}

void Progress::show() {
  constexpr std::int64_t width = 30;
  const std::int64_t total = std::max(total_, done_);
  const std::int64_t filled = width * done_ / total;
  std::cerr << (on_terminal_ ? "\r" : "") << task_ << " [" << std::string(filled, '#')
            << std::string(width - filled, '.') << "] " << done_ << " of " << total
            << (on_terminal_ ? "" : "\n");
  shown_at_ = std::chrono::steady_clock::now();
}

}  // namespace holdfast::cli
