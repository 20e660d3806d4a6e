#pragma once

#include <mutex>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <gmock/gmock.h>

#include "holdfast/http/server.hpp"

#include "raw_client.hpp"

namespace holdfast::http {

inline std::string get(const std::string& target, const std::string& headers = {}) {
  return "GET " + target + " HTTP/1.1\r\nHost: test\r\n" + headers + "\r\n";
}

inline std::string post_header(const std::string& target, std::size_t length,
                               const std::string& headers = {}) {
  return "POST " + target + " HTTP/1.1\r\nContent-Length: " + std::to_string(length) + "\r\n" +
         headers + "\r\n";
}

inline std::string post(const std::string& target, const std::string& body) {
  return post_header(target, body.size()) + body;
}

inline testing::Matcher<std::string> is_ok(const std::string& body) {
  return testing::AllOf(testing::StartsWith("HTTP/1.1 200 OK\r\n"),
                        testing::EndsWith("\r\n\r\n" + body));
}

inline testing::Matcher<std::string> is_problem(int status, const std::string& code) {
  return testing::AllOf(testing::StartsWith("HTTP/1.1 " + std::to_string(status)),
                        testing::HasSubstr("Content-Type: application/problem+json\r\n"),
                        testing::HasSubstr(R"("code":")" + code + '"'));
}

inline testing::Matcher<std::string> has_header(const std::string& line) {
  return testing::HasSubstr("\r\n" + line + "\r\n");
}

class Serving : public testing::Test {
 protected:
  Serving() {
    config.limits.drain_idle_time = std::chrono::milliseconds{0};
    answer_with("POST", "/echo", [](const Request& request) { return request.body; });
    answer_with("GET", "/things/{id}",
                [](const Request& request) { return std::string{request.param("id")}; });
    router.add("POST", "/hold", [this](const Request&, const Responder& respond) {
      const std::scoped_lock lock{mutex_};
      held_.push_back(respond);
    });
  }

  template <typename Body>
  void answer_with(const char* method, const char* pattern, Body body) {
    router.add(method, pattern, [body](const Request& request, const Responder& respond) {
      respond(Response::json(200, body(request)));
    });
  }

  // Starts the server on first use.
  std::uint16_t port() {
    if (!server) server.emplace(config, router);
    return server->port();
  }

  std::string ask(const std::string& request) { return RawClient{port()}.ask(request); }

  // The responder of a request to /hold.
  Responder take_held() {
    std::optional<Responder> taken;
    const bool came = test_support::eventually([&] {
      const std::scoped_lock lock{mutex_};
      if (held_.empty()) return false;
      taken = std::move(held_.back());
      held_.pop_back();
      return true;
    });
    if (!came) throw std::runtime_error{"no request came"};
    return *taken;
  }

  void TearDown() override { server.reset(); }

  ServerConfig config;
  Router router;
  std::optional<Server> server;

 private:
  std::mutex mutex_;
  std::vector<Responder> held_;
};

}  // namespace holdfast::http
