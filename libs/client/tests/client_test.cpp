#include "holdfast/client/client.hpp"

#include <atomic>
#include <future>
#include <thread>

#include <gtest/gtest.h>

#include "holdfast/http/server.hpp"
#include "holdfast/test_support/certificate.hpp"

namespace holdfast::client {
namespace {

using namespace std::chrono_literals;
using Kind = Failure::Kind;
using test_support::eventually;

std::optional<Kind> failure_of(const Result& result) {
  return result ? std::nullopt : std::optional{result.error().kind};
}

class Calls : public testing::Test {
 protected:
  std::string url(const std::string& path) const {
    return "http://127.0.0.1:" + std::to_string(server.port()) + path;
  }

  http::Router routes() {
    http::Router router;
    for (const char* method : {"GET", "POST", "PATCH", "DELETE"}) {
      router.add(method, "/echo/{text}", [](const http::Request& request, const auto& respond) {
        respond(http::Response{
            .body = request.method + " " + std::string{request.param("text")} + " " + request.body,
            .headers = {
                {"Seen-Type", std::string{request.header("content-type").value_or("none")}}}});
      });
      router.add(method, "/drop", [this](const auto&, const http::Responder& respond) {
        ++arrivals;
        respond.drop();
      });
    }
    router.add("GET", "/stall", [this](const auto&, const http::Responder& respond) {
      ++arrivals;
      respond.after(1h, {});
    });
    router.add("GET", "/move", [](const auto&, const http::Responder& respond) {
      respond(http::Response{.status = 302, .headers = {{"Location", "/echo/x"}}});
    });
    return router;
  }

  std::atomic<int> arrivals = 0;
  http::Server server{{.limits = {.drain_time = 0ms}}, routes()};
  Client client{{.timeout = test_support::patience, .reply_bytes = 1000}};
};

TEST_F(Calls, CarryMethodHeadersAndBody) {
  const auto patched =
      client.send({.method = "PATCH", .url = url("/echo/a"), .body = "{}"}).value();
  EXPECT_EQ(patched.body, "PATCH a {}");
  EXPECT_EQ(patched.header("seen-type"), "application/json");
  EXPECT_EQ(client.send({.method = "POST", .url = url("/echo/a")}).value().header("seen-type"),
            "none");
  EXPECT_EQ(client.send({.url = url("/echo/" + url_encode("a/b ?"))}).value().body, "GET a/b ? ");
  EXPECT_EQ(client.send({.url = url("/echo/..")}).value().body, "GET .. ");
}

TEST_F(Calls, FollowNoRedirect) {
  EXPECT_EQ(client.send({.url = url("/move")}).value().status, 302);
}

TEST_F(Calls, OnAReusedConnectionOnlyAGetIsSentAgain) {
  for (const auto& [method, body, expected] :
       {std::tuple{"POST", "{}", 1}, {"POST", "", 1}, {"DELETE", "", 1}, {"GET", "", 2}}) {
    ASSERT_TRUE(client.send({.url = url("/echo/warm")}));
    arrivals = 0;
    EXPECT_EQ(failure_of(client.send({.method = method, .url = url("/drop"), .body = body})),
              Kind::broken);
    EXPECT_EQ(arrivals, expected) << method;
  }
}

TEST_F(Calls, FailuresSayWhetherTheServerMayHaveActed) {
  const std::string closed = "http://127.0.0.1:" + std::to_string(test_support::free_port());
  EXPECT_EQ(failure_of(client.send({.url = closed})), Kind::not_sent);
  EXPECT_EQ(failure_of(client.send({.url = url("/echo/a"), .headers = {{"A", "b\r\nC: d"}}})),
            Kind::not_sent);
  EXPECT_EQ(failure_of(client.send({.url = url("/stall"), .timeout = 500ms})), Kind::timed_out);
  EXPECT_EQ(failure_of(client.send(
                {.method = "POST", .url = url("/echo/a"), .body = std::string(1000, 'x')})),
            Kind::too_large);
}

TEST_F(Calls, ReadNoLocalFile) {
  const test_support::TempDir folder;
  test_support::write_file(folder.path() / "note", "text");
  EXPECT_EQ(failure_of(client.send({.url = "file://" + (folder.path() / "note").string()})),
            Kind::not_sent);
}

TEST_F(Calls, EndWhenCancelled) {
  auto call = std::async(std::launch::async, [&] { return client.send({.url = url("/stall")}); });
  EXPECT_TRUE(eventually([&] { return arrivals == 1; }));
  client.cancel();
  EXPECT_EQ(failure_of(call.get()), Kind::cancelled);
  EXPECT_EQ(failure_of(client.send({.url = url("/echo/a")})), Kind::cancelled);
}

TEST_F(Calls, FromManyThreadsGetTheirOwnReplies) {
  std::vector<std::jthread> threads;
  threads.reserve(8);
  for (int thread = 0; thread < 8; ++thread) {
    threads.emplace_back([this, name = std::to_string(thread)] {
      for (int i = 0; i < 50; ++i) {
        EXPECT_EQ(client.send({.url = url("/echo/" + name)}).value().body, "GET " + name + " ");
      }
    });
  }
}

TEST(Tls, NeedsATrustedCertificateForTheRightName) {
  const test_support::Certificate certificate;
  const std::string port = std::to_string(test_support::free_port());
  const test_support::Process server{{"openssl", "s_server", "-www", "-accept", "127.0.0.1:" + port,
                                      "-cert", certificate.file(), "-key", certificate.key_file()}};
  const Request request{.url = "https://127.0.0.1:" + port};
  const Client trusting{{.ca_file = certificate.file()}};
  ASSERT_TRUE(eventually([&] { return trusting.send(request).has_value(); }));
  for (const Result& refused :
       {Client{}.send(request), trusting.send({.url = "https://localhost:" + port})}) {
    ASSERT_EQ(failure_of(refused), Kind::not_sent);
    EXPECT_TRUE(refused.error().message.contains("certificate")) << refused.error().message;
  }
}

TEST(Encoding, AFormKeepsItsTextApart) {
  EXPECT_EQ(form_encode({{"metadata[id]", "a&b=c +"}, {"n", "1"}}),
            "metadata%5Bid%5D=a%26b%3Dc%20%2B&n=1");
}

TEST(Encoding, LoopbackIsToldByTheHostAlone) {
  for (const char* url : {"http://127.0.0.1:1/x", "http://localhost", "http://[::1]/"}) {
    EXPECT_TRUE(is_loopback(url)) << url;
  }
  for (const char* url : {"http://localhost.example", "http://127.0.0.1@a.example", "localhost"}) {
    EXPECT_FALSE(is_loopback(url)) << url;
  }
}

}  // namespace
}  // namespace holdfast::client
