#include "checks.hpp"

#include <algorithm>
#include <atomic>
#include <latch>
#include <map>
#include <stdexcept>
#include <thread>

#include <gtest/gtest.h>

#include "holdfast/test_support/process.hpp"

namespace holdfast::scenarios {
namespace {

void fail(const Here& here, const std::string& message) {
  ADD_FAILURE_AT(here.file_name(), static_cast<int>(here.line())) << message;
}

int status_of(const std::string& code) {
  static const std::map<std::string, int> statuses{{"malformed", 400},
                                                   {"invalid_signature", 400},
                                                   {"unauthenticated", 401},
                                                   {"forbidden", 403},
                                                   {"not_found", 404},
                                                   {"too_large", 413},
                                                   {"invalid", 422},
                                                   {"idempotency_mismatch", 422},
                                                   {"mixed_items", 422},
                                                   {"overloaded", 503},
                                                   {"provider_unavailable", 502},
                                                   {"unavailable", 503}};
  return statuses.contains(code) ? statuses.at(code) : 409;
}

void in_parallel(int count, const std::function<void(int)>& work) {
  const int thread_count = std::min(count, 100);
  std::latch start{thread_count};
  std::atomic<int> next{0};
  std::vector<std::jthread> threads(thread_count);
  for (std::jthread& thread : threads) {
    thread = std::jthread{[&] {
      start.arrive_and_wait();
      for (int index = next++; index < count; index = next++) work(index);
    }};
  }
}

// GoogleTest catches only what the test's own thread throws.
void report_exception(const std::function<void()>& work) {
  try {
    work();
  } catch (const std::exception& error) {
    ADD_FAILURE() << error.what();
  }
}

}  // namespace

void expect(const Json& value, const Json& pattern, Here here) {
  if (!value.matches(pattern)) fail(here, "expected " + pattern.dump() + "\nin " + value.dump());
}

void expect(const Reply& reply, const std::string& outcome, Here here) {
  if (reply.outcome() != outcome) {
    fail(here, "expected " + outcome + ", but " + reply.describe());
  } else if (outcome != std::to_string(reply.status) &&
             (reply.status != status_of(outcome) ||
              Json::parse(reply.body)["detail"].text().empty())) {
    fail(here, "a wrong status or no detail: " + reply.describe());
  }
}

void expect_invalid(const Reply& reply, const std::string& field, Here here) {
  expect(reply, "invalid", here);
  if (reply.outcome() == "invalid" && !Json::parse(reply.body)["field"].text().contains(field)) {
    fail(here, "expected the field " + field + ", but " + reply.describe());
  }
}

void await(const std::function<Json()>& value, const Json& pattern, Here here) {
  Json last;
  if (test_support::eventually([&] { return (last = value()).matches(pattern); })) return;
  expect(last, pattern, here);
  throw std::runtime_error{"gave up waiting"};
}

std::vector<Reply> at_once(int count, const std::function<Reply(int)>& call) {
  std::vector<Reply> replies(count);
  in_parallel(count, [&](int index) { report_exception([&] { replies[index] = call(index); }); });
  return replies;
}

std::vector<Reply> at_once(const std::vector<std::function<Reply()>>& calls) {
  return at_once(static_cast<int>(calls.size()), [&](int index) { return calls[index](); });
}

Json tally(const std::vector<Reply>& replies) {
  std::map<std::string, int> counts;
  for (const Reply& reply : replies) ++counts[reply.outcome()];
  Json tallied;
  for (const auto& [outcome, count] : counts) tallied = tallied.with({{outcome, count}});
  return tallied;
}

Json winner(const std::vector<Reply>& replies) {
  const auto found = std::ranges::find_if(replies, &Reply::ok);
  return (found == replies.end() ? replies.at(0) : *found).json();
}

void for_each(const Names& names, const std::function<void(const std::string&)>& scenario) {
  in_parallel(static_cast<int>(names.size()), [&](int index) {
    SCOPED_TRACE(names[index]);
    report_exception([&] { scenario(names[index]); });
  });
}

}  // namespace holdfast::scenarios
