#include <gtest/gtest.h>

#include "holdfast/test_support/servers.hpp"

namespace holdfast::test_support {
namespace {

TEST(StackScript, ABusyPortSaysWhatToDo) {
  const Redis other;
  const TempDir folder;
  const std::string port = std::to_string(other.port("redis"));
  const Environment settings{{"STACK_DIR", folder.path()}, {"REDIS_PORT", port}};

  const Finished up = run({source_file("scripts/stack"), "up", "redis"}, settings);
  run({source_file("scripts/stack"), "reset"}, settings);

  EXPECT_EQ(up.exit_code, 1);
  EXPECT_TRUE(up.err.contains("port " + port + " of redis is in use")) << up.err;
  EXPECT_TRUE(up.err.contains("make up REDIS_PORT=")) << up.err;
}

TEST(StackScript, LeavesAloneAProcessThatReusesAnOldPid) {
  Redis redis;
  redis.stop("redis");
  Process stranger{{"sleep", "600"}};
  write_file(redis.folder() / "redis.pid", std::to_string(stranger.pid()));

  redis.stop("redis");
  EXPECT_TRUE(stranger.running());
}

TEST(StackScript, StopsAProcessThatIsReapedAtOnce) {
  const Redis redis;
  // Its parent is this shell, which reaps it as promptly as a machine's init does.
  const std::string script = R"(
    sleep 600 & echo $! >"$STACK_DIR/sandbox.pid"
    cut -d' ' -f22 /proc/$!/stat >"$STACK_DIR/births/sandbox"
    "$0" kill sandbox
    exit $?)";
  const Finished killed =
      run({"bash", "-c", script, source_file("scripts/stack")}, {{"STACK_DIR", redis.folder()}});
  EXPECT_EQ(killed.exit_code, 0) << killed.err;
  EXPECT_FALSE(exists(redis.folder() / "sandbox.pid"));
}

/// A machine without micromamba, and a loopback server in place of its makers' release page.
class MicromambaDownload : public testing::Test {
 protected:
  void SetUp() override {
    write_file(site_.path() / "micromamba", "abc");
    ASSERT_TRUE(eventually([&] { return server_.out().contains("Serving HTTP"); }))
        << server_.err();
  }

  Finished bootstrap(const std::string& file, const std::string& checksum) {
    // Links to all of the system's programs but micromamba.
    const std::string tools = cache_.path() / "tools";
    run({"cp", "--recursive", "--symbolic-link", "/usr/bin/.", tools});
    std::filesystem::remove(tools + "/micromamba");
    return run({source_file("scripts/toolchain"), "micromamba"},
               {{"PATH", tools},
                {"no_proxy", "127.0.0.1"},
                {"HOLDFAST_CACHE", cache_.path()},
                {"MICROMAMBA_URL", "http://127.0.0.1:" + port_ + "/" + file},
                {"MICROMAMBA_SHA256", checksum}});
  }

  [[nodiscard]] std::filesystem::path installed() const { return cache_.path() / "micromamba"; }

 private:
  TempDir site_;
  TempDir cache_;
  std::string port_ = std::to_string(free_port());
  Process server_{{source_file("scripts/toolchain"), "exec", "python", "-u", "-m", "http.server",
                   "--bind", "127.0.0.1", "--directory", site_.path(), port_}};
};

constexpr auto sha256_of_abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

TEST_F(MicromambaDownload, InstallsAFileWithTheRightChecksum) {
  const Finished result = bootstrap("micromamba", sha256_of_abc);
  ASSERT_EQ(result.exit_code, 0) << result.err;
  EXPECT_EQ(result.out, installed().string() + "\n");
  EXPECT_EQ(read_file(installed()), "abc");
}

TEST_F(MicromambaDownload, RefusesAnyOtherFileThanThePinnedOne) {
  const Finished result = bootstrap("micromamba", "");
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_TRUE(result.err.contains("checksum")) << result.err;
  EXPECT_FALSE(exists(installed()));
}

TEST_F(MicromambaDownload, SaysWhatToDoWhenTheDownloadFails) {
  const Finished result = bootstrap("missing", sha256_of_abc);
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_TRUE(result.err.contains("put micromamba on PATH")) << result.err;
}

}  // namespace
}  // namespace holdfast::test_support
