#pragma once

#include <chrono>
#include <functional>
#include <string_view>

#include "holdfast/base/settings.hpp"

namespace holdfast::base {

inline constexpr int exit_failure = 1;
inline constexpr int exit_bad_settings = 2;

std::string_view version();

// Keeps SIGTERM and SIGINT for wait_for_termination, and mutes SIGPIPE. Call it before any thread
// starts.
void hold_back_signals();

// The whole of a service's main(). Holds back signals and sets up logging. What `body` throws is
// logged, and becomes one of the exit codes above.
int run_main(std::string_view program, const std::function<void(const Settings&)>& body);

// For the main thread. They return once SIGTERM or SIGINT has come, now or earlier; with a `limit`,
// false if none came within it.
void wait_for_termination();
bool wait_for_termination(std::chrono::milliseconds limit);

// The name that `top -H` and debuggers show for the calling thread.
void name_this_thread(std::string_view name);

}  // namespace holdfast::base
