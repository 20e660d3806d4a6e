#pragma once

#include <cstdint>
#include <expected>
#include <stdexcept>
#include <string>

namespace holdfast::lock {

enum class Failure : std::uint8_t {
  busy,          // Somebody else had a key, or the better claim to it, for the whole wait.
  already_held,  // The calling thread holds one of the keys, so waiting could never succeed.
  unavailable,   // Redis gave no usable answer.
  cancelled,     // The caller's stop token fired.
};

struct Error {
  Failure failure;
  std::string message;
};

template <class T>
using Result = std::expected<T, Error>;

// A fault that waiting will not cure: a bad URL or CA file, refused credentials, Redis Cluster.
class ConfigError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace holdfast::lock
