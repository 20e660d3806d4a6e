#include <chrono>
#include <cstddef>
#include <iostream>

#include <boost/json/array.hpp>
#include <boost/json/value.hpp>

#include "command.hpp"
#include "connections.hpp"
#include "output.hpp"

namespace holdfast::cli {
namespace {

using Span = std::optional<std::chrono::milliseconds>;

constexpr std::size_t lock_limit = 10'000;

boost::json::value to_json(Span span) {
  return span ? boost::json::value(span->count()) : boost::json::value();
}

void print_as_json(const std::vector<lock::HeldLock>& locks) {
  boost::json::array data;
  for (const lock::HeldLock& held : locks) {
    data.push_back({{"key", "lock:" + held.key},
                    {"holder", held.holder},
                    {"held_ms", to_json(held.age)},
                    {"expires_in_ms", to_json(held.expires_in)},
                    {"waiting_clients", held.waiting_clients},
                    {"longest_wait_ms", to_json(held.longest_wait)}});
  }
  print_json(boost::json::object{{"data", data}});
}

void print_for_people(const std::vector<lock::HeldLock>& locks) {
  if (locks.empty()) {
    std::cout << "No lock is held.\n";
    return;
  }
  const auto text = [](Span span, const char* absent) {
    return span ? duration_text(*span) : absent;
  };
  std::vector<Row> rows{{"KEY", "HOLDER", "HELD FOR", "EXPIRES IN", "WAITING", "LONGEST WAIT"}};
  for (const lock::HeldLock& held : locks) {
    rows.push_back({"lock:" + held.key, held.holder.empty() ? "-" : held.holder,
                    text(held.age, "-"), text(held.expires_in, "never"),
                    std::to_string(held.waiting_clients), text(held.longest_wait, "-")});
  }
  print_table(rows);
}

Exit list_locks(const Invocation& invocation) {
  std::string prefix = invocation.value("--prefix").value_or("");
  if (constexpr std::string_view own = "lock:"; prefix.starts_with(own))
    prefix.erase(0, own.size());
  const auto locks = open_locks(invocation.settings).list(prefix, lock_limit);
  if (!locks) throw std::runtime_error{locks.error().message};
  if (invocation.json) {
    print_as_json(*locks);
  } else {
    print_for_people(*locks);
  }
  if (locks->size() == lock_limit) std::cerr << "There may be more; narrow it with --prefix.\n";
  return Exit::ok;
}

const Registration registration{{
    .name = "locks",
    .summary = "Show who holds which lock, and for how long",
    .options = {{.name = "--prefix",
                 .help = "Only keys that start with this",
                 .value_name = "TEXT"}},
    .examples = {"holdfast locks", "holdfast locks --prefix resource:concert --json"},
    .run = list_locks,
}};

}  // namespace
}  // namespace holdfast::cli
