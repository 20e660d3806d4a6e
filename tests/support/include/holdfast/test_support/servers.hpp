#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "holdfast/test_support/process.hpp"

namespace holdfast::test_support {

/// Lines added to a server's own configuration file, by part: {{"redis", "maxclients 10"}}.
using ServerConfig = std::map<std::string, std::string>;

/// Real servers on free loopback ports in a temporary folder, started by scripts/stack as for
/// `make up`. They are killed and the folder is deleted with the object, or when the test dies.
///
/// The parts are "postgres", "redis", "kafka", "sandbox", "reservation-<n>" and "payment-<n>".
/// Every call returns when its effect is complete, and throws with the part's log if it fails.
class Servers {
 public:
  /// Starts the parts side by side: `Servers servers{{"postgres", "kafka"}}`.
  explicit Servers(const std::vector<std::string>& parts, const ServerConfig& config = {});
  ~Servers();
  Servers(const Servers&) = delete;
  Servers& operator=(const Servers&) = delete;

  /// Starts a part unless it runs. It keeps its port and its data; Redis keeps no data.
  void start(std::string_view part);
  /// Shuts a part down cleanly.
  void stop(std::string_view part);
  /// SIGKILL, to the part and its children.
  void kill(std::string_view part);
  /// Signals the part and its children, so SIGSTOP freezes all of PostgreSQL.
  void signal(std::string_view part, int number);
  void restart(std::string_view part);

  /// Settings for one service, on top of all others, from its next start on. Replaces those of an
  /// earlier call.
  void configure(std::string_view part, const Environment& settings);

  [[nodiscard]] bool running(std::string_view part) const;
  [[nodiscard]] int pid(std::string_view part) const;
  /// Also of "<service>-metrics", as in "payment-1-metrics".
  [[nodiscard]] std::uint16_t port(std::string_view part) const;
  /// "http://127.0.0.1:<port>".
  [[nodiscard]] std::string url(std::string_view part) const;
  [[nodiscard]] std::string log(std::string_view part) const;
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_.path(); }

  /// The variables of the stack's `env` file, such as HOLDFAST_API_KEY.
  [[nodiscard]] const Environment& environment() const { return environment_; }
  [[nodiscard]] const std::string& env(const std::string& name) const;
  [[nodiscard]] const std::string& database_url() const { return env("HOLDFAST_DATABASE_URL"); }
  [[nodiscard]] const std::string& redis_url() const { return env("HOLDFAST_REDIS_URL"); }
  [[nodiscard]] const std::string& kafka_brokers() const { return env("HOLDFAST_KAFKA_BROKERS"); }

  /// Makes another, empty database in the running PostgreSQL, and returns its URL.
  [[nodiscard]] std::string create_database();

  /// Runs the `holdfast` command against these servers.
  Finished holdfast(const std::vector<std::string>& arguments,
                    const Environment& settings = {}) const;

 protected:
  Servers(const ServerConfig& config, int replicas, const Environment& settings);
  void up(const std::vector<std::string>& parts);

 private:
  [[nodiscard]] Finished try_script(std::vector<std::string> arguments) const;
  void script(const std::vector<std::string>& arguments) const;

  TempDir folder_;
  int replicas_;
  int lifeline_ = -1;
  int databases_ = 0;
  Environment environment_;
};

class Postgres : public Servers {
 public:
  explicit Postgres(const std::string& config = {})
      : Servers{std::vector<std::string>{"postgres"}, {{"postgres", config}}} {}
};

class Redis : public Servers {
 public:
  explicit Redis(const std::string& config = {})
      : Servers{std::vector<std::string>{"redis"}, {{"redis", config}}} {}
};

class Kafka : public Servers {
 public:
  explicit Kafka(const std::string& config = {})
      : Servers{std::vector<std::string>{"kafka"}, {{"kafka", config}}} {}
};

struct StackOptions {
  int replicas = 1;
  /// For the services, the sandbox and the command line, on top of what `make up` gives them.
  Environment settings;
  ServerConfig config;
};

/// All that `make up` starts, with the schema migrated.
class Stack : public Servers {
 public:
  explicit Stack(const StackOptions& options = {});
};

}  // namespace holdfast::test_support
