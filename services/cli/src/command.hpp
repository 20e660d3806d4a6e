#pragma once

#include <functional>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "holdfast/base/settings.hpp"

namespace holdfast::cli {

enum class Exit { ok = 0, failed = 1, misused = 2 };

// For arguments that parse, but make no sense.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Option {
  // "--subject", or "id" for a required argument.
  std::string name;
  std::string help;
  // What --help calls its value. Empty for a flag.
  std::string value_name;
  // If there are any, the value must be one of them.
  std::vector<std::string> choices;
};

struct Invocation {
  base::Settings settings;
  // Every command takes --json.
  bool json = false;
  std::map<std::string, std::string, std::less<>> given;

  [[nodiscard]] bool has(std::string_view option) const { return given.contains(option); }
  [[nodiscard]] std::optional<std::string> value(std::string_view option) const {
    const auto found = given.find(option);
    return found == given.end() ? std::nullopt : std::optional{found->second};
  }
};

struct Command {
  // One word, or two, as in "keys new".
  std::string name;
  std::string summary;
  std::vector<Option> options;
  std::vector<std::string> examples;
  // Results go to standard output, and progress to standard error. What it throws is printed.
  Exit (*run)(const Invocation&) = nullptr;
};

// A command is one file in commands/ that ends in `const Registration registration{{...}};`.
struct Registration {
  explicit Registration(Command command);
};

// By name.
const std::map<std::string, Command>& commands();

}  // namespace holdfast::cli
