#include "holdfast/test_support/servers.hpp"

#include <csignal>

#include <gtest/gtest.h>

namespace holdfast::test_support {
namespace {

std::string query(const std::string& url, const std::string& sql) {
  const Finished psql = run({source_file("scripts/toolchain"), "exec", "psql", "-XAtqc", sql, url});
  return psql.out + psql.err;
}

TEST(Process, CapturesOutputAndExitCode) {
  Process shell{{"sh", "-c", "cat; echo \"$WORD\" >&2; exit 3"}, {{"WORD", "it's"}}, "input"};
  const Finished finished = shell.wait();
  EXPECT_EQ(finished.out, "input");
  EXPECT_EQ(finished.err, "it's\n");
  EXPECT_EQ(finished.exit_code, 3);
}

TEST(Servers, PostgresIsDurableAndKeepsItsPortAcrossAKill) {
  Postgres postgres;
  const std::string url = postgres.create_database();
  EXPECT_EQ(query(url, "SHOW fsync; SHOW synchronous_commit"), "on\non\n");
  EXPECT_EQ(query(url, "CREATE TABLE kept AS SELECT 7"), "");

  postgres.kill("postgres");
  EXPECT_FALSE(postgres.running("postgres"));
  postgres.start("postgres");
  EXPECT_EQ(query(url, "TABLE kept"), "7\n");
}

TEST(Servers, AFailedStartShowsTheLog) {
  try {
    const Redis redis{"no-such-directive 1"};
    FAIL() << "Redis started";
  } catch (const std::runtime_error& error) {
    EXPECT_TRUE(std::string{error.what()}.contains("no-such-directive")) << error.what();
  }
}

TEST(Servers, AFrozenPartStillStopsCleanly) {
  Redis redis;
  redis.signal("redis", SIGSTOP);
  redis.stop("redis");
  EXPECT_TRUE(redis.log("redis").contains("ready to exit")) << redis.log("redis");
}

[[noreturn]] void start_redis_and_die(const std::filesystem::path& notes) {
  const Redis redis;
  write_file(notes / "folder", redis.folder().string());
  write_file(notes / "pid", std::to_string(redis.pid("redis")));
  std::_Exit(9);
}

TEST(ServersDeathTest, NothingOutlivesATestThatDies) {
  const TempDir notes;
  ASSERT_EXIT(start_redis_and_die(notes.path()), testing::ExitedWithCode(9), "");

  const std::filesystem::path folder = read_file(notes.path() / "folder");
  // A process that has ended has no program, even before it is reaped.
  const std::filesystem::path program = "/proc/" + read_file(notes.path() / "pid") + "/exe";
  EXPECT_TRUE(eventually([&] { return !exists(folder) && !exists(program); }));
}

}  // namespace
}  // namespace holdfast::test_support
