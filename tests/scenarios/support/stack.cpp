#include "stack.hpp"

#include <memory>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <utility>

#include <gtest/gtest.h>

#include "holdfast/base/random.hpp"

#include "caller.hpp"

namespace holdfast::scenarios {
namespace {

using test_support::Environment;

class SharedStack : public testing::Environment {
 public:
  void SetUp() override {
    stack = std::make_unique<test_support::Stack>(test_support::StackOptions{
        .replicas = 2, .settings = {{"HOLDFAST_CORS_ORIGINS", listed_origin}}});
  }

  void TearDown() override {
    if (!stack) return;
    const auto audit = stack->holdfast({"audit"});
    EXPECT_EQ(audit.exit_code, 0) << audit.out << audit.err;
    stack.reset();
  }

  std::unique_ptr<test_support::Stack> stack;
};

// GoogleTest owns it.
auto* const shared = static_cast<SharedStack*>(testing::AddGlobalTestEnvironment(new SharedStack));

std::string free_address() {
  return "127.0.0.1:" + std::to_string(test_support::free_port());
}

}  // namespace

test_support::Stack& stack() {
  return *shared->stack;
}

Environment settings_with(Environment changes) {
  changes.try_emplace("HOLDFAST_LISTEN", free_address());
  changes.try_emplace("HOLDFAST_METRICS_LISTEN", free_address());
  changes.insert(stack().environment().begin(), stack().environment().end());
  return changes;
}

Environment stack_apart() {
  Environment settings{{"HOLDFAST_DATABASE_URL", stack().create_database()},
                       {"HOLDFAST_KAFKA_TOPIC", "apart-" + base::random_token(10)}};
  const auto migration = stack().holdfast({"migrate"}, settings);
  if (migration.exit_code != 0) throw std::runtime_error{migration.err};
  return settings;
}

ExtraReplica::ExtraReplica(const std::string& program, const Environment& changes)
    : settings_{settings_with(changes)}, process_{{test_support::program(program)}, settings_} {
  const auto ready = [&] { return nobody().at(url()).get("/readyz").status == 200; };
  if (!test_support::eventually([&] { return ready() || !process_.running(); }) || !ready()) {
    throw std::runtime_error{program + " is not ready: " + process_.err()};
  }
}

std::string ExtraReplica::url() const {
  return "http://" + settings_.at("HOLDFAST_LISTEN");
}

std::string ExtraReplica::metrics_url() const {
  return "http://" + settings_.at("HOLDFAST_METRICS_LISTEN");
}

double metric_at(const std::string& url, const std::string& name, const std::string& label) {
  std::optional<double> sum;
  std::istringstream lines{nobody().at(url).get("/metrics").body};
  for (std::string line; std::getline(lines, line);) {
    if (line.substr(0, line.find_first_of("{ ")) == name && line.contains(label)) {
      sum = sum.value_or(0) + std::stod(line.substr(line.rfind(' ')));
    }
  }
  if (!sum) throw std::runtime_error{url + " has no " + name + "{" + label + "}"};
  return *sum;
}

std::string redis(std::uint16_t port, std::vector<std::string> command) {
  command.insert(command.begin(), {"redis-cli", "-h", "127.0.0.1", "-p", std::to_string(port)});
  return test_support::run(command).out;
}

OutsideLock::OutsideLock(std::string key) : key_{std::move(key)} {
  const auto take = [&] {
    return redis(stack().port("redis"), {"SET", key_, "outside", "NX", "PX", "120000"}) == "OK\n";
  };
  if (!test_support::eventually(take)) throw std::runtime_error{key_ + " is never free"};
}

OutsideLock::~OutsideLock() {
  redis(stack().port("redis"), {"DEL", key_});
}

int reservation_waiters() {
  double waiters = 0;
  for (const std::string part : {"reservation-1", "reservation-2", "payment-1", "payment-2"}) {
    waiters +=
        metric_at(stack().url(part + "-metrics"), "holdfast_lock_waiters", R"(kind="reservation")");
  }
  return static_cast<int>(waiters);
}

}  // namespace holdfast::scenarios
