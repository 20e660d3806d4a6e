#include "holdfast/http/metrics.hpp"

#include "fixture.hpp"

namespace holdfast::http {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using Requests = Serving;

TEST_F(Requests, ParametersAreDecoded) {
  answer_with("GET", "/find", [](const Request& request) {
    return std::string{request.query_value("a b").value_or("none")};
  });
  EXPECT_THAT(ask(get("/things/a%2Fb+%ED%95%9C?x=1")), is_ok("a/b+한"));
  EXPECT_THAT(ask(get("/find?flag&a+b=1%2B1=|&a+b=2")), is_ok("1+1=|"));
  EXPECT_THAT(ask(get("/things/%zz")), is_problem(400, "malformed"));
  EXPECT_THAT(ask(get("/find?a=%")), is_problem(400, "malformed"));
}

TEST_F(Requests, UnknownPathsAndMethodsAreProblems) {
  for (const char* path : {"/", "/things", "/things/", "/things/a/b", "/echoes"}) {
    EXPECT_THAT(ask(get(path)), is_problem(404, "not_found")) << path;
  }
  EXPECT_THAT(ask(get("/echo")),
              AllOf(is_problem(405, "method_not_allowed"), has_header("Allow: POST")));
}

TEST_F(Requests, HeadIsGetWithoutTheBody) {
  EXPECT_THAT(ask("HEAD /things/abc HTTP/1.1\r\nConnection: close\r\n\r\n"),
              AllOf(is_ok(""), has_header("Content-Length: 3")));
}

TEST_F(Requests, AThrownProblemIsTheReply) {
  router.add("GET", "/refuse", [](const Request&, const Responder&) {
    throw ProblemError{{.status = 409,
                        .code = "lock_timeout",
                        .detail = "\"x\" \xff",
                        .field = "id",
                        .retry_after = 2s}};
  });
  const std::string reply = ask(get("/refuse"));
  EXPECT_THAT(reply, has_header("Retry-After: 2"));
  EXPECT_THAT(reply, HasSubstr(R"({"title":"Conflict","status":409,"code":"lock_timeout",)"));
  EXPECT_THAT(reply, testing::EndsWith("\"detail\":\"\\\"x\\\" \uFFFD\",\"field\":\"id\"}"));
}

TEST_F(Requests, AFaultOrSilenceIsA500ThatRevealsNothing) {
  router.add("GET", "/throw",
             [](const Request&, const Responder&) { throw std::runtime_error{"inside"}; });
  router.add("GET", "/forget", [](const Request&, const Responder&) {});
  RawClient client{port()};
  EXPECT_THAT(client.ask(get("/throw")),
              AllOf(is_problem(500, "internal"), Not(HasSubstr("inside"))));
  EXPECT_THAT(client.ask(get("/forget")), is_problem(500, "internal"));
}

TEST_F(Requests, TheFirstAnswerFromAnyThreadCounts) {
  RawClient client{port()};
  client.send(post("/hold", "kept"));
  const Responder respond = take_held();
  respond(Response::json(200, respond.request().body));
  respond(Response::json(200, "second"));
  EXPECT_THAT(client.reply(), is_ok("kept"));
  EXPECT_THAT(client.ask(get("/things/next")), is_ok("next"));
}

TEST_F(Requests, AReplyCanBeDelayedOrDropped) {
  RawClient client{port()};
  client.send(post("/hold", ""));
  const auto started = std::chrono::steady_clock::now();
  take_held().after(100ms, Response::json(200, "late"));
  EXPECT_THAT(client.reply(), is_ok("late"));
  EXPECT_GE(std::chrono::steady_clock::now() - started, 100ms);

  client.send(post("/hold", ""));
  take_held().drop();
  EXPECT_EQ(client.reply(), "");
}

TEST_F(Requests, AClientThatIgnoresRetryAfterIsSlowedDown) {
  router.add("GET", "/busy", [](const Request&, const Responder& respond) {
    respond(Problem{.status = 503, .code = "overloaded", .retry_after = 1s});
  });
  RawClient client{port()};
  const auto started = std::chrono::steady_clock::now();
  client.send(get("/busy") + get("/busy") + get("/things/a"));
  EXPECT_THAT(client.reply(), is_problem(503, "overloaded"));
  EXPECT_THAT(client.reply(), is_problem(503, "overloaded"));
  EXPECT_GE(std::chrono::steady_clock::now() - started, 400ms);
  EXPECT_THAT(client.reply(), is_ok("a"));
}

TEST_F(Requests, CallersTextCannotAddAHeader) {
  router.add("GET", "/move/{to}", [](const Request& request, const Responder& respond) {
    respond(Response{.headers = {{"Location", std::string{request.param("to")}}}});
  });
  EXPECT_THAT(ask(get("/move/a%0D%0AExtra:1")), has_header("Location: a  Extra:1"));
}

TEST_F(Requests, EachHasAnId) {
  EXPECT_THAT(ask(get("/things/a", "x-request-ID: mine-1\r\n")),
              has_header("X-Request-Id: mine-1"));
  EXPECT_THAT(ask(get("/nowhere", "X-Request-Id: not plain\r\n")),
              testing::ContainsRegex("X-Request-Id: [a-z0-9]{15}\r"));
}

TEST_F(Requests, OnlyAValidTraceparentIsKept) {
  answer_with("GET", "/trace", [](const Request& request) { return request.traceparent; });
  const auto trace = [&](const std::string& text) {
    return ask(get("/trace", "traceparent: " + text + "\r\n"));
  };
  const std::string ids = "-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01";
  EXPECT_THAT(trace("00" + ids), is_ok("00" + ids));
  EXPECT_THAT(trace("01" + ids + "-more"), is_ok("00" + ids));
  for (const std::string& bad : {"ff" + ids, "00" + ids + "-more", "0A" + ids, std::string{"00-1"},
                                 "00-" + std::string(32, '0') + "-00f067aa0ba902b7-01"}) {
    EXPECT_THAT(trace(bad), is_ok("")) << bad;
  }
}

constexpr auto preflight =
    "OPTIONS /echo HTTP/1.1\r\nOrigin: https://shop.example\r\n"
    "Access-Control-Request-Method: POST\r\n\r\n";

TEST_F(Requests, CorsIsOffByDefault) {
  EXPECT_THAT(ask(preflight),
              AllOf(is_problem(405, "method_not_allowed"), Not(HasSubstr("Access-Control"))));
}

TEST_F(Requests, CorsAdmitsOnlyListedOrigins) {
  config.cors_origins = {"https://shop.example"};
  const auto admitted = has_header("Access-Control-Allow-Origin: https://shop.example");
  EXPECT_THAT(ask(preflight), AllOf(testing::StartsWith("HTTP/1.1 204"), admitted,
                                    has_header("Access-Control-Allow-Methods: POST")));
  EXPECT_THAT(ask(get("/nowhere", "Origin: https://shop.example\r\n")), admitted);
  EXPECT_THAT(ask(get("/things/a", "Origin: https://shop.example.net\r\n")),
              AllOf(has_header("Vary: Origin"), Not(HasSubstr("Access-Control"))));
}

TEST_F(Requests, DurationsAreCountedByRouteAndNeverByPath) {
  base::Metrics metrics;
  config.observer = duration_observer(metrics);
  const Server exposer{config, metrics_routes(metrics)};
  for (const char* path : {"/things/a", "/things/b", "/nowhere"}) ask(get(path));
  EXPECT_THAT(
      RawClient{exposer.port()}.ask(get("/metrics")),
      AllOf(HasSubstr(R"(seconds_count{method="GET",route="/things/{id}",status="200"} 2)"),
            HasSubstr(R"(seconds_count{method="other",route="unmatched",status="404"} 1)")));
  server.reset();
}

TEST(ServerSettings, AreReadAndChecked) {
  const auto read = [](const char* name, const char* value) {
    return ServerConfig::from(base::Settings{{{name, value}}}, "0.0.0.0:8080");
  };
  EXPECT_EQ(read("LISTEN", "").address.port, 8080);
  EXPECT_EQ(read("LISTEN", "[::1]:0").address.host, "::1");
  EXPECT_EQ(read("CORS_ORIGINS", "http://localhost:3000, *").cors_origins.size(), 2);
  for (const char* bad : {"8080", ":8080", "host:", "host:65536", "http://host:80"}) {
    EXPECT_THROW(read("LISTEN", bad), base::SettingsError) << bad;
  }
  EXPECT_THROW(read("CORS_ORIGINS", "https://shop.example/"), base::SettingsError);
}

}  // namespace
}  // namespace holdfast::http
