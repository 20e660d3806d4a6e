#include <stdexcept>

#include "fixture.hpp"

namespace holdfast::lock {
namespace {

using Locking = TwoClients;
using Strings = std::vector<std::string>;

TEST_F(Locking, WorkRunsUnderTheLockAndItsResultComesBack) {
  const auto result = locks.with_lock("a", patient, [&](const Lease& lease) {
    EXPECT_TRUE(lease.held());
    EXPECT_EQ(failure_of(rival.acquire("a", at_once)), Failure::busy);
    return 42;
  });
  EXPECT_EQ(result.value(), 42);
  EXPECT_FALSE(is_locked("a"));
}

TEST_F(Locking, WorkThatThrowsReleases) {
  const auto fail = [](const Lease&) { throw std::logic_error{"failed"}; };
  EXPECT_THROW(std::ignore = locks.with_lock("a", patient, fail), std::logic_error);
  EXPECT_FALSE(is_locked("a"));
}

TEST_F(Locking, WorkDoesNotRunWithoutTheLock) {
  const Guard held = must_acquire(rival, "a");
  const auto start = Clock::now();
  const auto result = locks.with_lock("a", {.wait = 100ms}, [](const Lease&) { ADD_FAILURE(); });
  EXPECT_GE(Clock::now() - start, 100ms);
  EXPECT_EQ(failure_of(result), Failure::busy);
  EXPECT_EQ(result.error().message, "the lock 'a' was not free within 100 ms");
  EXPECT_FALSE(is_claimed("a"));
}

TEST_F(Locking, AGuardMovesAndReleasesOnce) {
  Guard guard = must_acquire(locks, "a");
  Guard other = must_acquire(locks, "b");
  other = std::move(guard);
  EXPECT_FALSE(is_locked("b"));
  EXPECT_TRUE(is_locked("a"));
  EXPECT_EQ(other.release(), Release::released);
  const Guard next = must_acquire(rival, "a");
  other.release();
  EXPECT_FALSE(other.lease().held());
  EXPECT_TRUE(is_locked("a"));
}

TEST_F(Locking, TakingAKeyTwiceIsANamedError) {
  const Guard guard = must_acquire(locks, "a");
  const Strings keys{"b"};
  const auto batch = locks.try_batch(std::array{Request{keys, Clock::now()}}, patient);
  EXPECT_EQ(failure_of(locks.acquire("a", patient)), Failure::already_held);
  EXPECT_EQ(failure_of(locks.acquire("a", at_once)), Failure::already_held);
  EXPECT_EQ(failure_of(locks.acquire("b", patient)), Failure::already_held);
  EXPECT_EQ(locks.acquire_all({"c", "a"}, patient).error().message,
            "this thread already holds the lock 'a'");
  EXPECT_FALSE(is_locked("c"));
}

TEST_F(Locking, AGuardThatLeftItsThreadCanBeWaitedFor) {
  Guard guard = must_acquire(locks, "a");
  guard.leave_thread();
  EXPECT_EQ(failure_of(locks.acquire("a", at_once)), Failure::busy);
  EXPECT_EQ(std::async([&] { return guard.release(); }).get(), Release::released);
}

TEST_F(Locking, SeveralKeysAreTakenAllOrNone) {
  Guard held = must_acquire(rival, "b");
  EXPECT_EQ(failure_of(locks.acquire_all({"a", "b"}, at_once)), Failure::busy);
  EXPECT_FALSE(is_locked("a"));
  held.release();
  auto both = locks.acquire_all({"a", "b", "a"}, at_once);
  EXPECT_GT(std::stol(server.call({"PTTL", "lock:a"})), 0);
  EXPECT_GT(std::stol(server.call({"PTTL", "lock:b"})), 0);
  EXPECT_EQ(both.value().release(), Release::released);
}

TEST_F(Locking, KeysInAnyOrderExcludeAndNeverDeadlock) {
  const std::vector<Strings> wishes{{"a", "b"}, {"b", "a"}, {"b", "c"}, {"c", "a"}, {"a"}, {"b"}};
  std::array<std::atomic<int>, 3> inside{};
  in_threads(12, [&](int thread) {
    const Strings& keys = wishes[thread / 2];
    const auto work = [&](const Lease&) {
      for (const auto& key : keys) EXPECT_EQ(++inside.at(key[0] - 'a'), 1);
      std::this_thread::sleep_for(100us);
      for (const auto& key : keys) --inside.at(key[0] - 'a');
    };
    for (int i = 0; i < 30; ++i) {
      EXPECT_TRUE((thread % 2 == 0 ? locks : rival).with_locks(keys, patient, work));
    }
  });
}

TEST_F(Locking, AHolderCanTakeASecondKeyThatAWaiterForBothWants) {
  Guard first = must_acquire(locks, "b");
  auto both = std::async([&] { return locks.acquire_all({"a", "b"}, patient).has_value(); });
  ASSERT_TRUE(eventually([&] { return is_claimed("b"); }));
  EXPECT_TRUE(locks.acquire("a", {.wait = 20s}));
  first.release();
  EXPECT_TRUE(both.get());
}

TEST_F(Locking, ThreadsAreServedInOrderAndOnlyTheFirstAsksRedis) {
  must_acquire(locks, "a").release();  // Loads the scripts.
  Guard held = must_acquire(locks, "a");
  const long scripts_before = server.calls_of("evalsha");
  std::vector<int> order;
  std::vector<std::jthread> threads;
  for (int i = 0; i < 8; ++i) {
    threads.emplace_back([&, i] {
      const Guard guard = must_acquire(locks, "a");
      order.push_back(i);
    });
    ASSERT_TRUE(eventually([&] { return recorder.count("waiting a") == i + 1; }));
  }
  held.release();
  threads.clear();
  EXPECT_EQ(order, (std::vector{0, 1, 2, 3, 4, 5, 6, 7}));
  EXPECT_EQ(server.calls_of("evalsha") - scripts_before, 1 + (8 * 2));
}

TEST_F(Locking, HandOversWithinAProcessExcludeAndLetOthersIn) {
  std::atomic<bool> done = false;
  std::atomic<int> inside = 0;
  std::atomic<int> turns = 0;
  const auto work = [&](const Lease&) {
    EXPECT_EQ(++inside, 1);
    std::this_thread::yield();
    --inside;
    ++turns;
  };
  const auto threads = in_threads(8, [&](int /*thread*/) {
    while (!done) EXPECT_TRUE(locks.with_lock("a", patient, work));
  });
  EXPECT_TRUE(eventually([&] { return turns > 200; }));
  for (int i = 0; i < 5; ++i) EXPECT_TRUE(rival.with_lock("a", patient, work));
  const auto set_nx = [&] { return server.call({"SET", "lock:a", "", "NX", "PX", "1"}) == "OK"; };
  EXPECT_TRUE(eventually(set_nx));
  done = true;
}

TEST_F(Locking, ABusyProcessCannotJumpAWaiterElsewhere) {
  Guard held = must_acquire(locks, "a");
  auto waiter = acquire_later(rival, "a");
  ASSERT_TRUE(eventually([&] { return is_claimed("a"); }));
  held.release();
  EXPECT_EQ(failure_of(locks.acquire("a", at_once)), Failure::busy);
  EXPECT_TRUE(waiter.get());
}

TEST_F(Locking, AWaiterForTwoKeysIsNotStarvedByHoldersOfOne) {
  std::atomic<bool> done = false;
  const auto hogs = in_threads(4, [&](int thread) {
    while (!done) {
      const Guard guard = must_acquire(rival, thread % 2 == 0 ? "a" : "b");
      std::this_thread::sleep_for(thread % 2 == 0 ? 70ms : 110ms);
    }
  });
  EXPECT_TRUE(eventually([&] { return is_locked("a") && is_locked("b"); }));
  EXPECT_TRUE(locks.acquire_all({"a", "b"}, patient));
  done = true;
}

TEST_F(Locking, AWaitCanBeCancelled) {
  const Guard held = must_acquire(rival, "a");
  const std::stop_source source;
  auto waiter = std::async([&] {
    return failure_of(locks.acquire("a", {.wait = 10min, .cancel = source.get_token()}));
  });
  EXPECT_TRUE(eventually([&] { return is_claimed("a"); }));
  source.request_stop();
  EXPECT_EQ(waiter.get(), Failure::cancelled);
  EXPECT_FALSE(is_claimed("a"));
  EXPECT_TRUE(eventually([&] { return !is_watched("a"); }));
}

TEST_F(Locking, AHungHolderLosesItsLeaseAndItsPlace) {
  Guard hung = must_acquire(locks, "a", {.lease = 1s, .max_hold = 500ms});
  const Guard next = acquire_later(locks, "a").get();
  EXPECT_TRUE(hung.lease().lost().stop_requested());
  EXPECT_FALSE(hung.lease().held());
  EXPECT_GT(next.lease().token(), hung.lease().token());
  EXPECT_EQ(hung.release(), Release::lost);
  EXPECT_TRUE(is_locked("a"));
  EXPECT_EQ(recorder.count("lost a"), 1);
}

TEST_F(Locking, RenewalNoticesAKeyThatWasTakenAway) {
  const Guard robbed = locks.acquire_all({"a", "b"}, {.lease = 2s}).value();
  const Guard intact = must_acquire(locks, "c", {.lease = 2s});
  server.call({"SET", "lock:b", "somebody else's"});
  EXPECT_TRUE(eventually([&] { return robbed.lease().lost().stop_requested(); }, 20s));
  EXPECT_TRUE(intact.lease().held());
  EXPECT_EQ(server.call({"PTTL", "lock:b"}), "-1");
}

TEST_F(Locking, TokensGrowEvenAfterRedisLosesItsData) {
  std::uint64_t last = 0;
  for (int i = 0; i < 20; ++i) {
    const auto token = must_acquire(i % 2 == 0 ? locks : rival, "a").lease().token();
    EXPECT_GT(token, std::exchange(last, token));
    if (i == 10) server.call({"FLUSHALL"});
  }
}

TEST_F(Locking, TokensCanBeRaisedAndStayExact) {
  const std::uint64_t floor = std::uint64_t{1} << 52U;
  ASSERT_TRUE(locks.raise_tokens_above(floor));
  ASSERT_TRUE(locks.raise_tokens_above(5));
  EXPECT_EQ(must_acquire(rival, "a").lease().token(), floor + 1);
  EXPECT_EQ(must_acquire(rival, "a").lease().token(), floor + 2);
}

TEST_F(Locking, BadArgumentsNeverReachRedis) {
  EXPECT_THROW(std::ignore = locks.acquire(""), std::invalid_argument);
  EXPECT_THROW(std::ignore = locks.acquire(std::string(1025, 'k')), std::invalid_argument);
  EXPECT_THROW(std::ignore = locks.acquire_all({}), std::invalid_argument);
  EXPECT_THROW(std::ignore = locks.acquire_all(Strings(65'537, "a")), std::invalid_argument);
  EXPECT_THROW(std::ignore = locks.acquire("a", {.wait = -1ms}), std::invalid_argument);
  EXPECT_THROW(std::ignore = locks.acquire("a", {.lease = 0ms}), std::invalid_argument);
  EXPECT_THROW(std::ignore = locks.acquire("a", {.max_hold = std::chrono::milliseconds::max()}),
               std::invalid_argument);
  EXPECT_THROW(std::ignore = locks.raise_tokens_above(UINT64_MAX), std::invalid_argument);
  EXPECT_EQ(server.calls_of("evalsha"), 0);
}

TEST_F(Locking, AnyBytesMakeAKey) {
  const std::string key = std::string{"a b\r\n%s\"]*"} + '\0' + "\xff";
  const Guard guard = must_acquire(locks, key);
  const Guard other = must_acquire(locks, "a b\r\n%s\"]x");
  EXPECT_TRUE(is_locked(key));
  EXPECT_EQ(failure_of(rival.acquire(key, {.wait = 60ms})), Failure::busy);
  const auto listed = rival.list("a b\r\n%s\"]*").value();
  ASSERT_EQ(listed.size(), 1);
  EXPECT_EQ(listed[0].key, key);
}

TEST_F(Locking, TheObserverHearsOfContention) {
  must_acquire(locks, "a").release();
  Guard held = must_acquire(rival, "a");
  std::ignore = locks.acquire("a", at_once);
  auto waiter = acquire_later(locks, "a");
  ASSERT_TRUE(eventually([&] { return is_watched("a"); }));
  held.release();
  waiter.get().release();
  EXPECT_EQ(recorder.lines(), (Strings{"up", "acquired a", "released a", "failed a", "waiting a",
                                       "acquired a queued", "released a"}));
}

TEST_F(Locking, TheListShowsHoldersAgeAndWaiters) {
  Guard held = must_acquire(locks, "a");
  server.call({"SET", "lock:b", "secret"});
  server.call({"SET", "unrelated", "1"});
  auto waiter = acquire_later(rival, "a");
  ASSERT_TRUE(eventually([&] { return is_claimed("a") && is_watched("a"); }));

  const auto listed = locks.list().value();
  EXPECT_EQ(locks.list("", 1).value().size(), 1);
  const auto token = held.lease().token();
  held.release();
  EXPECT_TRUE(waiter.get());
  ASSERT_EQ(listed.size(), 2);
  EXPECT_EQ(listed[0].key, "a");
  EXPECT_TRUE(listed[0].holder.contains(':' + std::to_string(::getpid()) + ':'));
  EXPECT_EQ(listed[0].token, token);
  EXPECT_GE(listed[0].age, 19ms);
  EXPECT_GT(listed[0].expires_in, 9min);
  EXPECT_EQ(listed[0].waiting_clients, 1);
  EXPECT_GE(listed[0].longest_wait, 20ms);
  EXPECT_EQ(listed[1].holder, "");
  EXPECT_FALSE(listed[1].age || listed[1].expires_in || listed[1].longest_wait);
  EXPECT_EQ(server.calls_of("keys"), 0);
}

}  // namespace
}  // namespace holdfast::lock
