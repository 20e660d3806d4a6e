#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace holdfast::test_support {

/// Environment variables by their full names. An empty value unsets the variable.
using Environment = std::map<std::string, std::string>;

/// Long enough for a busy machine; a passing test never waits this long.
inline constexpr std::chrono::seconds patience{60};

/// Polls until `condition` holds. False if it never did.
[[nodiscard]] bool eventually(const std::function<bool()>& condition,
                              std::chrono::milliseconds deadline = patience);

/// The path of a program of this build, such as "holdfast".
[[nodiscard]] std::string program(std::string_view name);

/// The path of a file of the checkout, such as "scripts/stack".
[[nodiscard]] std::string source_file(std::string_view relative);

/// A loopback port that nothing listens on now.
[[nodiscard]] std::uint16_t free_port();

[[nodiscard]] std::string read_file(const std::filesystem::path& file);
void write_file(const std::filesystem::path& file, std::string_view text);

/// A new folder, deleted with the object.
class TempDir {
 public:
  TempDir();
  ~TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

struct Finished {
  int exit_code = 0;  ///< 128 + the signal's number, if a signal ended it.
  std::string out;
  std::string err;
};

/// A program in the background, with its output captured. No shell is involved. It inherits the
/// test's environment without the HOLDFAST_* settings, and dies with the object or with the thread
/// that started it.
class Process {
 public:
  explicit Process(const std::vector<std::string>& arguments, const Environment& environment = {},
                   std::string_view input = {});
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  [[nodiscard]] int pid() const { return pid_; }
  [[nodiscard]] bool running();
  void signal(int number);

  /// What it has printed so far.
  [[nodiscard]] std::string out() const;
  [[nodiscard]] std::string err() const;

  /// Throws if it is still running at the deadline.
  Finished wait(std::chrono::milliseconds deadline = patience);

 private:
  std::string name_;
  int out_;
  int err_;
  int pid_ = 0;
  std::optional<int> exit_code_;
};

/// Runs a program to its end.
Finished run(const std::vector<std::string>& arguments, const Environment& environment = {},
             std::chrono::milliseconds deadline = patience);

}  // namespace holdfast::test_support
