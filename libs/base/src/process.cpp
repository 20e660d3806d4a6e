#include "holdfast/base/process.hpp"

#include <atomic>
#include <csignal>
#include <exception>
#include <string>

#include <pthread.h>

#include "holdfast/base/log.hpp"

namespace holdfast::base {
namespace {

sigset_t termination_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  sigaddset(&signals, SIGINT);
  return signals;
}

}  // namespace

std::string_view version() {
  return HOLDFAST_VERSION;
}

void hold_back_signals() {
  // Threads inherit the mask, so no handler ever interrupts one.
  sigset_t signals = termination_signals();
  sigaddset(&signals, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

int run_main(std::string_view program, const std::function<void(const Settings&)>& body) {
  hold_back_signals();
  try {
    const Settings settings = Settings::from_environment();
    log::configure(settings);
    log::info("starting", {{"program", program}, {"version", version()}});
    body(settings);
    log::info("stopped", {{"program", program}});
    return 0;
  } catch (const SettingsError& error) {
    log::error(error.what(), {{"program", program}});
    return exit_bad_settings;
  } catch (const std::exception& error) {
    log::error(error.what(), {{"program", program}});
    return exit_failure;
  }
}

bool wait_for_termination(std::chrono::milliseconds limit) {
  static std::atomic<bool> signalled = false;
  if (signalled) return true;
  const sigset_t signals = termination_signals();
  const auto whole = std::chrono::floor<std::chrono::seconds>(limit);
  const timespec timeout{.tv_sec = whole.count(),
                         .tv_nsec = std::chrono::nanoseconds{limit - whole}.count()};
  if (sigtimedwait(&signals, nullptr, &timeout) > 0) signalled = true;
  return signalled;
}

void wait_for_termination() {
  while (!wait_for_termination(std::chrono::hours{1})) {
  }
}

void name_this_thread(std::string_view name) {
  constexpr std::size_t kernel_limit = 15;
  pthread_setname_np(pthread_self(), std::string{name.substr(0, kernel_limit)}.c_str());
}

}  // namespace holdfast::base
