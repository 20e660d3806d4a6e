#include <deque>
#include <thread>

#include "fixture.hpp"

namespace holdfast::http {
namespace {

using namespace std::chrono_literals;
using test_support::eventually;
using testing::AllOf;
using Connections = Serving;

constexpr std::size_t mebibyte = std::size_t{1} << 20;
constexpr auto chunked_header = "POST /echo HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n";

TEST_F(Connections, PipelinedRequestsAreAnsweredInOrder) {
  RawClient client{port()};
  client.send(post("/echo", "one") + get("/things/two") + post("/echo", "three"));
  for (const char* body : {"one", "two", "three"}) EXPECT_THAT(client.reply(), is_ok(body));
}

TEST_F(Connections, AChunkedBodyMayComeAByteAtATime) {
  RawClient client{port()};
  for (const char byte :
       std::string{chunked_header} + "2\r\nab\r\n1;x=y\r\nc\r\n0\r\nT: 1\r\n\r\n") {
    client.send({&byte, 1});
    std::this_thread::sleep_for(200us);
  }
  EXPECT_THAT(client.reply(), is_ok("abc"));
}

TEST_F(Connections, AClientThatAsksIsToldToContinue) {
  RawClient client{port()};
  EXPECT_EQ(client.ask(post_header("/echo", 2, "Expect: 100-continue\r\n")),
            "HTTP/1.1 100 Continue\r\n\r\n");
  EXPECT_THAT(client.ask("ok"), is_ok("ok"));
  EXPECT_THAT(client.ask(post_header("/echo", mebibyte + 1, "Expect: 100-continue\r\n")),
              is_problem(413, "too_large"));
}

TEST_F(Connections, Http10IsKeptAliveOnlyIfItAsks) {
  RawClient client{port()};
  EXPECT_THAT(client.ask("GET /things/a HTTP/1.0\r\nConnection: Keep-Alive\r\n\r\n"),
              has_header("Connection: keep-alive"));
  EXPECT_THAT(client.ask("GET /things/b HTTP/1.0\r\n\r\n"), is_ok("b"));
  EXPECT_EQ(client.reply(), "");
}

TEST_F(Connections, TheBodyLimitIsExactAndItsRefusalCanBeRead) {
  const std::string largest(mebibyte, 'x');
  EXPECT_THAT(ask(post("/echo", largest)), is_ok(largest));
  EXPECT_THAT(ask(post("/echo", largest + "x")), is_problem(413, "too_large"));
  EXPECT_THAT(ask(post("/echo", std::string(16 * mebibyte, 'x'))), is_problem(413, "too_large"));
  EXPECT_THAT(ask(chunked_header + ("100000\r\n" + largest) + "\r\n1\r\nx\r\n0\r\n\r\n"),
              is_problem(413, "too_large"));
}

TEST_F(Connections, HeadersAreLimitedInSizeAndNumber) {
  EXPECT_THAT(ask(get("/things/a", "Cookie: " + std::string(15'000, 'x') + "\r\n")), is_ok("a"));
  EXPECT_THAT(ask(get("/" + std::string(17'000, 'x'))), is_problem(431, "too_large"));
  std::string many;
  for (int i = 0; i < 100; ++i) many += "A: b\r\n";
  EXPECT_THAT(ask(get("/things/a", many)), is_problem(431, "too_large"));
}

TEST_F(Connections, UnclearFramingEndsTheConnection) {
  for (const std::string& request :
       {std::string{"hello there\r\n\r\n"}, post_header("/echo", 1, "Content-Length: 2\r\n"),
        post_header("/echo", 1, "Transfer-Encoding: chunked\r\n"),
        get("/things/a", "Transfer-Encoding: gzip\r\n"), chunked_header + std::string{"zz\r\n"},
        chunked_header + ("1;" + std::string(40'000, 'x'))}) {
    RawClient client{port()};
    EXPECT_THAT(client.ask(request), is_problem(400, "malformed")) << request.substr(0, 80);
    EXPECT_EQ(client.reply(), "");
  }
}

TEST_F(Connections, LargeBodiesShareABudgetThatSmallOnesDoNotNeed) {
  config.limits.buffered_bytes = 150'000;
  const std::string large(100'000, 'x');
  RawClient first{port()};
  first.send(post("/hold", large));
  {
    const Responder respond = take_held();
    EXPECT_THAT(ask(post("/echo", large)),
                AllOf(is_problem(503, "overloaded"), has_header("Retry-After: 1")));
    EXPECT_THAT(ask(post("/echo", "small")), is_ok("small"));
    respond(Response{});
  }
  EXPECT_THAT(ask(post("/echo", large)), is_ok(large));
}

TEST_F(Connections, UnreadRepliesShareABudgetThatOnlyLargeReadsNeed) {
  // More than the kernel takes off the server's hands.
  config.limits.buffered_bytes = 24 * mebibyte;
  std::string page(100'000, 'x');
  answer_with("GET", "/page", [&](const Request&) { return page; });
  answer_with("GET", "/all", [](const Request&) { return std::string(32 * mebibyte, 'x'); });
  RawClient slow{port()};
  slow.send(get("/all"));
  slow.await_reply();
  EXPECT_THAT(ask(get("/page")),
              AllOf(is_problem(503, "overloaded"), has_header("Retry-After: 1")));
  EXPECT_THAT(ask(get("/things/small")), is_ok("small"));
  EXPECT_THAT(ask(post("/echo", page)), is_ok(page));
  EXPECT_GT(slow.reply().size(), 32 * mebibyte);
  EXPECT_THAT(slow.ask(get("/page")), is_ok(page));
}

TEST_F(Connections, SlowAndIdleClientsAreClosedButASlowHandlerIsNot) {
  config.limits.transfer_time = 1s;
  config.limits.idle_time = 1s;
  RawClient patient{port()};
  patient.send(post("/hold", ""));
  RawClient idle{port()};
  RawClient slow{port()};
  EXPECT_THAT(slow.ask(post_header("/echo", 10) + "half"), is_problem(408, "request_timeout"));
  EXPECT_EQ(idle.reply(), "");
  take_held()(Response::json(200, "done"));
  EXPECT_THAT(patient.reply(), is_ok("done"));
}

TEST_F(Connections, AtTheLimitTheLongestIdleGivesWay) {
  config.limits.connections = 3;
  RawClient busy{port()};
  busy.send(post("/hold", ""));
  const Responder respond = take_held();
  RawClient oldest{port()};
  RawClient newer{port()};
  EXPECT_THAT(ask(get("/things/new")), is_ok("new"));
  EXPECT_EQ(oldest.reply(), "");
  EXPECT_THAT(newer.ask(get("/things/a")), is_ok("a"));
  respond(Response::json(200, "done"));
  EXPECT_THAT(busy.reply(), is_ok("done"));
}

TEST_F(Connections, ACrowdOfStalledClientsKeepsNobodyOut) {
  config.threads = 2;
  std::deque<RawClient> crowd;
  for (int i = 0; i < 1500; ++i) crowd.emplace_back(port()).send(post_header("/echo", mebibyte));
  EXPECT_THAT(ask(get("/things/a")), is_ok("a"));
}

TEST_F(Connections, ADrainFailsNoRequest) {
  config.limits.drain_idle_time = test_support::patience;
  const std::uint16_t listening = port();
  RawClient in_flight{listening};
  in_flight.send(post("/hold", ""));
  const Responder respond = take_held();
  RawClient kept_alive{listening};
  EXPECT_THAT(kept_alive.ask(get("/things/a")), is_ok("a"));

  const std::jthread stopper{[this] { server->stop(); }};
  EXPECT_TRUE(eventually([&] { return !RawClient{listening}.connected(); }));
  const auto closing = has_header("Connection: close");
  EXPECT_THAT(kept_alive.ask(get("/things/b")), AllOf(is_ok("b"), closing));
  respond(Response::json(200, "done"));
  EXPECT_THAT(in_flight.reply(), AllOf(is_ok("done"), closing));
}

TEST_F(Connections, ADrainEndsInTimeAndALateAnswerIsHarmless) {
  config.limits.drain_time = 50ms;
  RawClient client{port()};
  client.send(post("/hold", "kept"));
  const Responder respond = take_held();
  server.reset();
  respond(Response{});
  EXPECT_EQ(respond.request().body, "kept");
  EXPECT_EQ(client.reply(), "");
}

TEST_F(Connections, ABusyPortIsNamed) {
  const ServerConfig same{.address = {.port = port()}};
  EXPECT_THAT(([&] { Server second{same, {}}; }),
              testing::ThrowsMessage<std::runtime_error>(
                  testing::HasSubstr("cannot listen on 127.0.0.1:" + std::to_string(port()))));
}

}  // namespace
}  // namespace holdfast::http
