#include <csignal>
#include <iterator>
#include <sstream>

#include "fixture.hpp"
#include "url.hpp"

namespace holdfast::lock {
namespace {

// Empty if the client starts.
std::string complaint(const Config& config) {
  try {
    const Locks locks{config};
    return "";
  } catch (const ConfigError& error) {
    return error.what();
  }
}

testing::AssertionResult is_refused(const Config& config, std::string_view cause) {
  const std::string text = complaint(config);
  return testing::AssertionResult{text.contains(cause) && !text.contains("hunter2")}
         << config.url << " gave '" << text << "'";
}

// Locks, and hears of the release: both connections work.
void expect_full_service(Locks& locks) {
  const auto calls = std::make_shared<std::atomic<int>>();
  const Watch watch = locks.watch("a", [calls] { ++*calls; });
  ASSERT_TRUE(eventually([&] { return *calls == 1; }));
  EXPECT_EQ(must_acquire(locks, "a").release(), Release::released);
  EXPECT_TRUE(eventually([&] { return *calls == 2; }));
}

Config tls_config(const std::string& url, const Certificate& trusted) {
  Config config = config_for(url);
  config.ca_file = trusted.file();
  return config;
}

TEST(Urls, HaveDefaultsEscapesAndIpv6) {
  EXPECT_EQ(detail::parse_url("redis://cache").addresses.at(0).text(), "cache:6379");
  const auto url = detail::parse_url(
      "rediss+sentinel://me:p%40ss%2F:@[::1],b:7/main/3?sentinel_user=u&sentinel_password=a%26");
  EXPECT_TRUE(url.tls);
  EXPECT_EQ(url.addresses, (std::vector<detail::Address>{{"::1", 26379}, {"b", 7}}));
  EXPECT_EQ(url.primary_name, "main");
  EXPECT_EQ(url.database, 3);
  EXPECT_EQ(url.credentials.user, "me");
  EXPECT_EQ(url.credentials.password, "p@ss/:");
  EXPECT_EQ(url.sentinel_credentials.user, "u");
  EXPECT_EQ(url.sentinel_credentials.password, "a&");
}

TEST(Urls, BadOnesAreRefusedWithoutBeingQuoted) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "must start with"},
      {"http://:hunter2@localhost", "must start with"},
      {"redis://:hunter2@", "host is missing"},
      {"redis://hunter2@localhost", "[user]:password@"},
      {"redis://:hunter2%4@localhost", "hexadecimal"},
      {"redis://me:hunter2/x@localhost", "port"},
      {"redis://localhost:65536", "port"},
      {"redis://[::1", "IPv6"},
      {"redis://localhost/-1", "database"},
      {"redis://localhost,localhost", "several hosts"},
      {"redis://localhost?password=hunter2", "only parameters"},
      {"redis+sentinel://localhost", "primary's name"}};
  for (const auto& [url, cause] : cases) EXPECT_TRUE(is_refused({.url = url}, cause));
}

TEST(Servers, AClientStartsBeforeItsServerAndOutlivesIt) {
  Server server;
  server.kill();
  Recorder recorder;
  Locks locks{config_for(server.url(), &recorder)};
  EXPECT_FALSE(locks.available());
  EXPECT_TRUE(locks.acquire("a", at_once).error().message.contains("Connection refused"));
  EXPECT_EQ(failure_of(locks.list()), Failure::unavailable);

  auto waiter = acquire_later(locks, "a");
  server.start();
  waiter.get().release();
  EXPECT_TRUE(locks.available());

  server.kill();
  EXPECT_TRUE(eventually([&] { return !locks.available(); }));
  EXPECT_TRUE(recorder.lines().front().starts_with("down: cannot connect"));
  EXPECT_EQ(recorder.count("up"), 1);
}

TEST(Servers, AfterOneTimeoutCallsFailWithoutWaiting) {
  Server server;
  Locks locks{{.url = server.url()}};
  ASSERT_TRUE(eventually([&] { return locks.available(); }));
  server.signal(SIGSTOP);
  const std::vector<std::string> keys{"a"};
  const auto start = Clock::now();
  for (int i = 0; i < 100; ++i) {
    EXPECT_EQ(failure_of(locks.try_batch(std::array{Request{keys, start}})), Failure::unavailable);
  }
  EXPECT_LT(Clock::now() - start, 50 * Config{}.timeout);
  server.signal(SIGCONT);
  EXPECT_TRUE(locks.acquire("a", patient));
}

TEST(Servers, AFullServerIsUnavailableUntilItHasRoom) {
  const Server server;
  Locks locks{config_for(server.url())};
  server.call({"CONFIG", "SET", "maxmemory", "1"});
  EXPECT_TRUE(locks.acquire("a", at_once).error().message.contains("OOM"));
  EXPECT_FALSE(locks.available());
  server.call({"CONFIG", "SET", "maxmemory", "0"});
  EXPECT_TRUE(locks.acquire("a", patient));
}

TEST(Servers, AnEvictionPolicyDrawsAWarning) {
  const Server server{"maxmemory 1gb\nmaxmemory-policy volatile-lru"};
  Recorder recorder;
  const Locks locks{config_for(server.url(), &recorder)};
  EXPECT_EQ(recorder.count("warning: Redis may evict"), 1);
}

TEST(Servers, ClusterIsRefusedWithTheReason) {
  const Server server{"cluster-enabled yes\ncluster-port " +
                      std::to_string(test_support::free_port())};
  EXPECT_TRUE(is_refused(config_for(server.url()), "Redis Cluster is not supported: "));
}

TEST(Servers, PasswordDatabaseAndPrefixAreUsed) {
  const Server server{"requirepass right"};
  EXPECT_TRUE(is_refused(config_for(server.url()), "needs a password"));
  EXPECT_TRUE(is_refused(config_for("redis://:hunter2@" + server.address()), "refused the user"));
  EXPECT_TRUE(is_refused(config_for("redis://:right@" + server.address() + "/99"), "database"));

  Config config = config_for("redis://:right@" + server.address() + "/2");
  config.prefix = "";
  Locks locks{config};
  expect_full_service(locks);
  const Guard guard = must_acquire(locks, "bare");
  EXPECT_TRUE(server.call({"INFO", "keyspace"}).contains("db2:keys=2"));
  EXPECT_EQ(locks.list().value().size(), 1);
}

class Acl : public testing::Test {
 public:
  // The user that the manual recommends, and then `changes`.
  Config user_with(const std::vector<std::string>& changes) {
    const std::string manual = test_support::read_file(test_support::source_file("docs/locks.md"));
    const auto start = manual.find("ACL SETUSER holdfast");
    std::istringstream words{manual.substr(start, manual.find("```", start) - start)};
    std::vector<std::string> command{std::istream_iterator<std::string>{words}, {}};
    command.insert(command.end(), changes.begin(), changes.end());
    server.call(command);
    return config_for("redis://holdfast:PASSWORD@" + server.address() + "/1", &recorder);
  }

  Server server;
  Recorder recorder;
};

TEST_F(Acl, TheManualsUserCanDoEverything) {
  Locks locks{user_with({})};
  expect_full_service(locks);
  const Guard guard = locks.acquire_all({"a", "b"}, patient).value();
  Locks rival{user_with({})};
  EXPECT_EQ(failure_of(rival.acquire("a", {.wait = 100ms})), Failure::busy);
  EXPECT_EQ(locks.list().value().size(), 2);
  EXPECT_EQ(server.call({"ACL", "LOG"}), "");
}

TEST_F(Acl, WithoutChannelsWaitersPoll) {
  Locks locks{user_with({"resetchannels"})};
  Locks rival{user_with({"resetchannels"})};
  Guard held = must_acquire(rival, "a");
  auto waiter = acquire_later(locks, "a");
  EXPECT_TRUE(eventually([&] { return recorder.count("warning: waiters must poll") == 1; }));
  EXPECT_EQ(held.release(), Release::released);
  EXPECT_TRUE(waiter.get());
}

TEST_F(Acl, AUserWhoCouldLeaveALockWithoutExpiryIsRefused) {
  EXPECT_TRUE(is_refused(user_with({"-pexpire"}), "denies what locks need"));
}

TEST_F(Acl, OneForbiddenKeyDoesNotStopTheOthers) {
  Locks locks{user_with({"resetkeys", "~holdfast:*", "~lock:a"})};
  EXPECT_TRUE(locks.acquire("b", at_once).error().message.contains("NOPERM"));
  EXPECT_TRUE(locks.acquire("a", at_once));
  EXPECT_EQ(recorder.count("down"), 0);
}

TEST(Tls, CarriesLargeBatchesAndSurvivesARestart) {
  const Certificate certificate{"DNS:localhost"};
  const auto port = test_support::free_port();
  Server server{certificate.server_config(port)};
  Locks locks{tls_config("rediss://localhost:" + std::to_string(port), certificate)};
  std::vector<std::string> keys(5000);
  for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = std::to_string(i);
  Guard guard = locks.acquire_all(keys, patient).value();
  EXPECT_EQ(locks.list().value().size(), keys.size());
  server.restart();
  EXPECT_NE(guard.release(), Release::released);
  EXPECT_TRUE(locks.acquire("b", patient));
  Locks fresh{tls_config("rediss://localhost:" + std::to_string(port), certificate)};
  expect_full_service(fresh);
}

TEST(Tls, VerifiesTheAuthorityAndTheName) {
  const Certificate certificate{"IP:127.0.0.1"};
  const auto port = std::to_string(test_support::free_port());
  const Server server{certificate.server_config(static_cast<std::uint16_t>(std::stoi(port)))};
  const std::string url = "rediss://127.0.0.1:" + port;
  EXPECT_EQ(complaint(tls_config(url, certificate)), "");
  EXPECT_TRUE(is_refused(config_for(url), "self-signed"));
  EXPECT_TRUE(is_refused(tls_config(url, Certificate{"IP:127.0.0.1"}), "not accepted"));
  EXPECT_TRUE(is_refused(tls_config("rediss://localhost:" + port, certificate), "mismatch"));
  EXPECT_TRUE(is_refused(tls_config(server.url(), certificate), "use rediss://"));
  EXPECT_TRUE(is_refused({.url = url, .ca_file = certificate.file() + ".absent"}, "CA file"));
}

TEST(Tls, ReachesSentinelAndPrimary) {
  const Certificate certificate{"IP:127.0.0.1"};
  const auto primary_port = test_support::free_port();
  const Server primary{certificate.server_config(primary_port)};
  const auto port = test_support::free_port();
  const Server sentinel{certificate.server_config(port) +
                            "tls-replication yes\nsentinel monitor locks 127.0.0.1 " +
                            std::to_string(primary_port) + " 1",
                        Server::Mode::sentinel};
  Locks locks{
      tls_config("rediss+sentinel://127.0.0.1:" + std::to_string(port) + "/locks", certificate)};
  expect_full_service(locks);
}

TEST(Sentinel, MistakesAreNamedAndDeadSentinelsSkipped) {
  const Trio trio;
  const std::string sentinel = trio.sentinel.address();
  const std::string password = "?sentinel_password=watchword";
  EXPECT_TRUE(is_refused(config_for("redis://:watchword@" + sentinel), "is a Sentinel"));
  EXPECT_TRUE(is_refused(config_for("redis+sentinel://" + sentinel + "/locks"), "password"));
  EXPECT_TRUE(is_refused(config_for("redis+sentinel://" + trio.primary.address() + "/locks"),
                         "not a Sentinel"));
  Locks misnamed{config_for("redis+sentinel://" + sentinel + "/other" + password)};
  EXPECT_TRUE(misnamed.acquire("a", at_once).error().message.contains("named 'other'"));
  Locks on_replica{config_for(trio.replica.url())};
  EXPECT_TRUE(on_replica.acquire("a", at_once).error().message.contains("not a primary"));

  Server dead;
  dead.kill();
  Locks locks{
      config_for("redis+sentinel://" + dead.address() + ',' + sentinel + "/locks" + password)};
  expect_full_service(locks);
}

TEST(Sentinel, ALockCountsOnlyOnceAReplicaHasIt) {
  Trio trio;
  Locks locks{{.url = trio.url(), .timeout = 1s}};
  const Guard guard = must_acquire(locks, "a");
  EXPECT_EQ(trio.replica.call({"EXISTS", "lock:a"}), "1");

  trio.replica.signal(SIGSTOP);
  EXPECT_TRUE(locks.acquire("b", at_once).error().message.contains("no replica"));
  trio.replica.kill();
  EXPECT_TRUE(locks.acquire("b", patient));
}

TEST(Sentinel, HoldersAndWatchesFollowAPlannedFailover) {
  const Trio trio;
  Locks locks{{.url = trio.url(), .timeout = 1s}};
  Guard guard = must_acquire(locks, "held");
  const Watch watch = locks.watch("held", [] {});
  trio.sentinel.call({"SENTINEL", "FAILOVER", "locks"});
  ASSERT_TRUE(
      eventually([&] { return !trio.replica.call({"PUBSUB", "CHANNELS", "red*"}).empty(); }));
  const Guard next = must_acquire(locks, "next");
  EXPECT_EQ(trio.replica.call({"EXISTS", "lock:next"}), "1");
  EXPECT_GT(next.lease().token(), guard.lease().token());
  EXPECT_EQ(guard.release(), Release::released);
}

}  // namespace
}  // namespace holdfast::lock
