#include <algorithm>
#include <csignal>

#include "fixture.hpp"

namespace holdfast::lock {
namespace {

using Strings = std::vector<std::string>;
using Blockers = std::vector<std::optional<std::size_t>>;
constexpr std::nullopt_t granted = std::nullopt;

struct Wish {
  Strings keys;
  Clock::time_point since = Clock::now();
};

Batch ask(Locks& locks, const std::vector<Wish>& wishes) {
  std::vector<Request> requests;
  requests.reserve(wishes.size());
  for (const Wish& wish : wishes) requests.push_back({wish.keys, wish.since});
  return locks.try_batch(requests, patient).value();
}

std::vector<Wish> distinct_wishes(int count) {
  std::vector<Wish> wishes(count);
  for (int i = 0; i < count; ++i) wishes[i].keys = {"k" + std::to_string(i)};
  return wishes;
}

class Batches : public TwoClients {
 public:
  // Asks until the claim is there, and makes it outlast any pause of a busy machine.
  void claim(Locks& client, const Wish& wish, const std::string& key) const {
    ASSERT_TRUE(eventually([&] {
      EXPECT_FALSE(ask(client, {wish}).guard);
      return server.call({"PEXPIRE", "holdfast:claim:lock:" + key, "600000"}) == "1";
    }));
    server.call({"SET", "holdfast:claimed", "", "PX", "600000"});
  }
};

TEST_F(Batches, EachRequestGetsAllItsKeysOrNone) {
  const Guard held = must_acquire(rival, "x");
  Batch batch = ask(locks, {{{"a"}}, {{"b", "x"}}, {{"a", "c", "a"}}, {{}}, {{"x", "a"}}, {{"a"}}});
  EXPECT_EQ(batch.blocked_by, (Blockers{granted, 1, granted, granted, 0, granted}));
  EXPECT_TRUE(is_locked("a") && is_locked("c"));
  EXPECT_FALSE(is_locked("b"));
  EXPECT_EQ(batch.guard.release(), Release::released);
  EXPECT_EQ(server.call({"KEYS", "lock:*"}), "lock:x");
}

TEST_F(Batches, WorkDuringAReleaseFollowsItsSendingAndHoldsUpNoOtherThread) {
  Batch batch = ask(locks, {{{"a"}}});
  int runs = 0;
  const Release result = batch.guard.release([&] {
    ++runs;
    EXPECT_TRUE(eventually([&] { return !is_locked("a"); }));
    EXPECT_TRUE(std::async(std::launch::async, [&] {
                  return static_cast<bool>(ask(locks, {{{"a"}}}).guard);
                }).get());
  });
  EXPECT_EQ(result, Release::released);
  EXPECT_EQ(runs, 1);
}

TEST_F(Batches, WorkDuringAReleaseCanTakeTheKeyAgainWhateverScriptsRedisKnows) {
  Guard guard = must_acquire(locks, "a");
  server.call({"SCRIPT", "FLUSH"});
  const long by_name = server.calls_of("evalsha");
  const Release result = guard.release([&] {
    EXPECT_TRUE(eventually([&] { return !is_locked("a"); }));
    EXPECT_EQ(server.calls_of("evalsha"), by_name);
    EXPECT_TRUE(locks.acquire("a", at_once));
  });
  EXPECT_EQ(result, Release::released);
}

TEST_F(Batches, WorkDuringAReleaseDoesNotWaitForRedis) {
  Batch batch = ask(locks, {{{"a"}}});
  server.signal(SIGSTOP);
  EXPECT_EQ(batch.guard.release([&] { server.signal(SIGCONT); }), Release::released);
}

TEST_F(Batches, WorkDuringAReleaseRunsOnceWithoutKeysOrRedis) {
  int runs = 0;
  EXPECT_EQ(Guard{}.release([&] { ++runs; }), Release::released);
  Batch first = ask(locks, {{{"a"}}});
  Batch second = ask(locks, {{{"b"}}});
  server.kill();
  EXPECT_EQ(first.guard.release([&] { ++runs; }), Release::unknown);
  EXPECT_EQ(second.guard.release([&] { ++runs; }), Release::unknown);
  EXPECT_EQ(runs, 3);
}

TEST_F(Batches, ThreadsThatWorkDuringTheirReleasesEachGetTheirOwnAnswer) {
  std::atomic<int> runs = 0;
  in_threads(8, [&](int index) {
    for (int round = 0; round < 200; ++round) {
      Batch batch = ask(locks, {{{"k" + std::to_string(index)}}});
      ASSERT_TRUE(batch.guard);
      ASSERT_EQ(batch.guard.release([&] { ++runs, std::this_thread::yield(); }), Release::released);
    }
  });
  EXPECT_EQ(runs, 1600);
}

TEST_F(Batches, NothingGrantedMeansNoGuard) {
  const Guard held = must_acquire(rival, "x");
  EXPECT_FALSE(ask(locks, {}).guard);
  EXPECT_FALSE(ask(locks, {{{"x"}}}).guard);
}

TEST_F(Batches, ARushOnOneKeyCostsRedisOneLock) {
  const Batch batch = ask(locks, std::vector<Wish>(512, {{"hot"}}));
  EXPECT_EQ(batch.blocked_by, Blockers(512, granted));
  EXPECT_EQ(server.calls_of("evalsha"), 1);
  EXPECT_EQ(server.call({"KEYS", "lock:*"}), "lock:hot");
}

TEST_F(Batches, OneBusyKeyAmongThousandsBlocksOneRequest) {
  const Guard held = must_acquire(rival, "k9000");
  const long scripts_before = server.calls_of("evalsha");
  Batch batch = ask(locks, distinct_wishes(10'000));
  EXPECT_EQ(server.calls_of("evalsha") - scripts_before, 1);
  EXPECT_EQ(batch.blocked_by[9000], 0);
  EXPECT_EQ(std::ranges::count(batch.blocked_by, std::optional<std::size_t>{}), 9999);
  EXPECT_EQ(locks.list().value().size(), 10'000);
  EXPECT_EQ(batch.guard.release(), Release::released);
}

TEST_F(Batches, TheOldestClaimWinsAndYoungerRequestsRideAlong) {
  Guard held = must_acquire(locks, "hot");
  const auto now = Clock::now();
  claim(rival, {{"hot"}, now - 10min}, "hot");
  held.release();
  EXPECT_EQ(ask(locks, {{{"hot", "a"}, now}, {{"hot"}, now - 20min}}).blocked_by,
            (Blockers{granted, granted}));
  EXPECT_EQ(ask(locks, {{{"hot"}, now}}).blocked_by, Blockers{0});
}

TEST_F(Batches, AClaimThatNobodyTakesUpLapses) {
  Guard held = must_acquire(locks, "hot");
  claim(rival, {{"hot"}, Clock::now() - 1min}, "hot");
  held.release();
  EXPECT_FALSE(ask(locks, {{{"hot"}}}).guard);
  EXPECT_LE(std::stol(server.call({"PTTL", "holdfast:claim:lock:hot"})), 100);
}

TEST_F(Batches, OwnClaimsNeverBlockAndEndWithTheGrant) {
  Guard held = must_acquire(rival, "hot");
  claim(locks, {{"hot"}, Clock::now() - 1min}, "hot");
  held.release();
  EXPECT_TRUE(ask(locks, {{{"hot"}}}).guard);
  EXPECT_FALSE(is_claimed("hot"));
}

TEST_F(Batches, ARequestBehindABriefHolderClaimsItsFreeKeysToo) {
  const Guard held = must_acquire(rival, "x");
  claim(locks, {{"x", "free"}, Clock::now() - 10min}, "free");
  EXPECT_EQ(ask(rival, {{{"free"}}}).blocked_by, Blockers{0});
}

TEST_F(Batches, ARequestBehindAForeignHolderLeavesItsOtherKeysAlone) {
  Guard held = must_acquire(rival, "x");
  const Wish cancel{{"resource", "x"}, Clock::now() - 10min};
  claim(locks, cancel, "resource");
  held.release();
  server.call({"SET", "lock:x", "foreign", "PX", "600000"});
  EXPECT_EQ(ask(locks, {cancel}).blocked_by, Blockers{1});
  EXPECT_TRUE(ask(rival, {{{"resource"}}}).guard);
}

TEST_F(Batches, ARequestBehindALongHolderLeavesItsOtherKeysAlone) {
  const Guard held = must_acquire(rival, "x");
  const Wish cancel{{"resource", "x"}};
  std::this_thread::sleep_for(60ms);
  claim(locks, cancel, "x");
  EXPECT_TRUE(ask(rival, {{{"resource"}}}).guard);
}

TEST_F(Batches, TwoProcessesThatNeverPauseBothGetAHotKey) {
  std::array<std::atomic<int>, 2> turns{};
  const auto give_up = Clock::now() + patience;
  in_threads(2, [&](int thread) {
    Wish wish{{"hot"}};
    while ((turns[0] < 20 || turns[1] < 20) && Clock::now() < give_up) {
      const Batch batch = ask(thread == 0 ? locks : rival, {wish});
      std::this_thread::sleep_for(batch.guard ? 5ms : 25ms);
      if (!batch.guard) continue;
      ++turns.at(thread);
      wish.since = Clock::now();
    }
  });
  EXPECT_GE(std::min<int>(turns[0], turns[1]), 20);
  // Without claims, the one that polls would almost never find the key free.
  EXPECT_LT(std::max<int>(turns[0], turns[1]), 20 * 15);
}

using Watches = TwoClients;

TEST_F(Watches, FireOnceInPlaceThenOnEachReleaseUntilDropped) {
  std::atomic<int> first = 0;
  std::atomic<int> second = 0;
  Watch watch = locks.watch("a", [&] { ++first; });
  ASSERT_TRUE(eventually([&] { return first == 1; }));
  const Watch later = locks.watch("a", [&] { ++second; });
  ASSERT_TRUE(eventually([&] { return second == 1; }));
  must_acquire(rival, "a").release();
  ASSERT_TRUE(eventually([&] { return first == 2 && second == 2; }));
  watch = {};
  must_acquire(rival, "a").release();
  ASSERT_TRUE(eventually([&] { return second == 3; }));
  EXPECT_EQ(first, 2);
}

TEST_F(Watches, CanBeDroppedUnderAMutexThatTheirCallbackWants) {
  std::mutex mutex;
  std::atomic<bool> entered = false;
  bool finished = false;
  {
    const std::scoped_lock lock{mutex};
    const Watch watch = locks.watch("a", [&] {
      entered = true;
      const std::scoped_lock inner{mutex};
      finished = true;
    });
    EXPECT_TRUE(eventually([&] { return entered.load(); }));
  }
  locks.await_callbacks();
  EXPECT_TRUE(finished);
}

TEST_F(Watches, TenThousandShareOneConnection) {
  const auto wishes = distinct_wishes(10'000);
  Batch held = ask(rival, wishes);
  std::atomic<int> calls = 0;
  std::vector<Watch> watches;
  watches.reserve(wishes.size());
  for (const Wish& wish : wishes) watches.push_back(locks.watch(wish.keys[0], [&] { ++calls; }));
  EXPECT_TRUE(eventually([&] { return calls == 10'000; }));
  EXPECT_TRUE(server.call({"CLIENT", "LIST"}).contains(" sub=10000 "));
  held.guard.release();
  EXPECT_TRUE(eventually([&] { return calls == 20'000; }));
}

}  // namespace
}  // namespace holdfast::lock
