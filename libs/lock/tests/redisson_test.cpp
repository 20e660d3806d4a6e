// Against the real Redisson, in a JVM.

#include "fixture.hpp"

namespace holdfast::lock {
namespace {

using test_support::Process;
using test_support::read_file;
using test_support::write_file;

class Redisson : public TwoClients {
 public:
  [[nodiscard]] Process start_java(const std::string& commands) const {
    return Process{
        {test_support::source_file("libs/lock/tests/peers/peer"), "redisson", server.url()},
        {{"JDK_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"}},
        commands};
  }

  // Java holds `theirs` and waits for `ours`. Redisson never polls and our lease is ten minutes, so
  // only our message can wake it; and only its message can fire our watch a second time.
  void expect_wake_ups(Guard& ours, const std::string& our_key, const std::string& their_key) {
    ASSERT_TRUE(eventually([&] { return locks.list(our_key).value().at(0).waiting_clients == 1; }));
    EXPECT_EQ(failure_of(locks.acquire(their_key, at_once)), Failure::busy);
    EXPECT_FALSE(locks.list(their_key).value().at(0).holder.empty());
    const auto calls = std::make_shared<std::atomic<int>>();
    const Watch watch = locks.watch(their_key, [calls] { ++*calls; });
    ASSERT_TRUE(eventually([&] { return *calls == 1; }));
    std::this_thread::sleep_for(500ms);  // Redisson tries once more after it has subscribed.
    EXPECT_EQ(ours.release(), Release::released);
    EXPECT_TRUE(eventually([&] { return *calls == 2; }));
  }
};

TEST_F(Redisson, EachSideExcludesAndWakesTheOther) {
  Guard plain = must_acquire(locks, "cpp:7");
  Guard braced = must_acquire(locks, "cpp:{7}");
  Process java = start_java("swap lock:java:7 lock:cpp:7\nswap lock:java:{7} lock:cpp:{7}\n");
  expect_wake_ups(plain, "cpp:7", "java:7");
  expect_wake_ups(braced, "cpp:{7}", "java:{7}");
  const auto finished = java.wait();
  EXPECT_EQ(finished.exit_code, 0) << finished.err;
}

TEST_F(Redisson, NoUpdateOfASharedCounterIsLost) {
  const test_support::TempDir folder;
  const auto file = folder.path() / "counter";
  write_file(file, "0");
  Process java = start_java("count 4 150 " + file.string() + '\n');
  ASSERT_TRUE(eventually([&] { return read_file(file) != "0"; })) << java.err();

  std::atomic<int> ours = 0;
  std::atomic<int> last_written = 0;
  std::atomic<int> turns_after_java = 0;
  std::atomic<bool> done = false;
  auto threads = in_threads(4, [&](int thread) {
    while (!done) {
      Guard guard = must_acquire(thread % 2 == 0 ? locks : rival, "counter");
      ++ours;
      const int value = std::stoi(read_file(file));
      if (value != last_written.exchange(value + 1)) ++turns_after_java;
      std::this_thread::sleep_for(1ms);
      write_file(file, std::to_string(value + 1));
      guard.release();
      std::this_thread::sleep_for(20ms);  // Redisson cannot claim a turn, so leave it some.
    }
  });
  EXPECT_TRUE(eventually([&] { return !java.running(); }));
  done = true;
  threads.clear();
  EXPECT_EQ(java.wait().exit_code, 0) << java.err();
  EXPECT_EQ(std::stoi(read_file(file)), (4 * 150) + ours);
  EXPECT_GE(turns_after_java, 10) << "the two sides hardly met";
}

}  // namespace
}  // namespace holdfast::lock
