#pragma once

#include <chrono>
#include <string>
#include <string_view>

namespace holdfast::lock::detail {

// How long a request waits before it leaves claims.
inline constexpr std::chrono::milliseconds claim_after{20};
// How long a claim outlasts the time at which its request means to ask again.
inline constexpr std::chrono::milliseconds claim_life{200};

struct Script {
  explicit Script(std::string_view lua);

  std::string source;
  std::string sha1;
};

// Each is described beside its source, in scripts.cpp.
struct Scripts {
  Script take;
  Script renew;
  Script release;
  Script inspect;
  Script raise_token;
  Script probe;
};

[[nodiscard]] const Scripts& scripts();

}  // namespace holdfast::lock::detail
