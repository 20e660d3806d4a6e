#include <atomic>
#include <list>

#include <gtest/gtest.h>

#include "support/stack.hpp"
#include "support/steps.hpp"

namespace holdfast::scenarios {
namespace {

using test_support::Process;

const Names payment_replicas{"payment-1", "payment-2"};

// 1,200 buyers rush 1,000 tickets, and the 200th sets off the mishap. So that it strikes while
// requests are under way, the later ones take a ticket and give it back until it is over.
void expect_exact_sales(const std::function<Caller(int)>& caller,
                        const std::function<void()>& mishap) {
  const Resource show({{"capacity", 1000}});
  std::atomic<bool> over{false};
  const auto replies = at_once(1200, [&](int buyer) {
    if (buyer == 200) {
      EXPECT_NO_THROW(mishap());
      over = true;
    }
    const Json order = show.order("buyer-" + std::to_string(buyer));
    while (buyer >= 500 && !over) {
      const Reply hold = caller(buyer).post("/v1/reservations", order);
      if (hold.outcome() == "sold_out") break;
      caller(buyer).post(Reservation{hold.json()}.path + "/cancel").require_ok();
    }
    return caller(buyer).post("/v1/reservations", order);
  });
  expect(tally(replies), {{"201", 1000}, {"sold_out", 200}});
  show.is({{"available", 0}});
}

void await_degraded(const std::string& metrics_url, bool degraded) {
  await([&] { return metric_at(metrics_url, "holdfast_lock_degraded") > 0; }, degraded);
}

TEST(RedisOutage, FlushedInARushOversellsNothing) {
  expect_exact_sales([](int) { return admin(); },
                     [] { redis(stack().port("redis"), {"-r", "50", "-i", "0.002", "FLUSHALL"}); });
}

TEST(RedisOutage, StoppedInARushStopsNeitherSalesNorPayments) {
  expect_exact_sales([](int) { return admin(); }, [] { stack().kill("redis"); });
  await_degraded(stack().url("reservation-1-metrics"), true);
  expect(nobody().get("/readyz"), "200");
  for_each(providers, [](const std::string& provider) {
    const PaidSale sale{provider};
    sale.reservation.does("cancel");
    sale.payment.ends_refunded(10'000);
  });

  stack().start("redis");
  for (const std::string part : {"reservation-1", "reservation-2", "payment-1", "payment-2"}) {
    await_degraded(stack().url(part + "-metrics"), false);
  }
}

// A primary, its replica and one Sentinel.
class WatchedRedis {
 public:
  WatchedRedis() {
    const std::string primary = "127.0.0.1 " + std::to_string(primary_port_);
    start(primary_port_, "repl-diskless-sync-delay 0");
    start(replica_port_, "replicaof " + primary);
    await([&] { return redis(replica_port_, {"ROLE"}).contains("\nconnected"); }, true);
    start(sentinel_port_,
          "sentinel monitor locks " + primary + " 1\nsentinel down-after-milliseconds locks 1000",
          {"--sentinel"});
    const Names replicas{"SENTINEL", "REPLICAS", "locks"};
    await([&] { return redis(sentinel_port_, replicas).contains("link-status\nok"); }, true);
  }

  [[nodiscard]] std::string url() const {
    return "redis+sentinel://127.0.0.1:" + std::to_string(sentinel_port_) + "/locks";
  }
  [[nodiscard]] std::uint16_t replica_port() const { return replica_port_; }
  void kill_primary() { processes_.pop_front(); }

 private:
  void start(std::uint16_t port, const std::string& lines, const Names& options = {}) {
    const std::string file = folder_.path() / (std::to_string(port) + ".conf");
    test_support::write_file(file, "bind 127.0.0.1\nsave \"\"\nport " + std::to_string(port) +
                                       "\ndir " + folder_.path().string() + "\n" + lines + "\n");
    Names command{"redis-server", file};
    command.append_range(options);
    processes_.emplace_back(command);
    await([&] { return redis(port, {"PING"}); }, "PONG\n");
  }

  test_support::TempDir folder_;
  std::uint16_t primary_port_ = test_support::free_port();
  std::uint16_t replica_port_ = test_support::free_port();
  std::uint16_t sentinel_port_ = test_support::free_port();
  std::list<Process> processes_;
};

TEST(RedisOutage, SalesGoOnThroughASentinelFailoverAndLockOnTheNewPrimary) {
  WatchedRedis watched;
  const test_support::Environment settings{{"HOLDFAST_REDIS_URL", watched.url()},
                                           {"HOLDFAST_LOCK_WAIT_MS", "20000"}};
  const ExtraReplica first{"holdfast-reservation", settings};
  const ExtraReplica second{"holdfast-reservation", settings};
  const auto caller = [&](int buyer) {
    return admin().at((buyer % 2 == 0 ? first : second).url());
  };
  await_degraded(first.metrics_url(), false);
  expect_exact_sales(caller, [&] { watched.kill_primary(); });

  await([&] { return redis(watched.replica_port(), {"ROLE"}).starts_with("master"); }, true);
  for (const ExtraReplica* replica : {&first, &second}) {
    await_degraded(replica->metrics_url(), false);
    const auto locked = [&] {
      return metric_at(replica->metrics_url(), "holdfast_lock_acquisitions_total", "acquired");
    };
    const double before = locked();
    expect(admin().at(replica->url()).post("/v1/reservations", Resource{}.order("ann")), "201");
    EXPECT_GT(locked(), before);
  }
}

TEST(PaymentCrash, LosesNoWebhookInHandAndNoRefundNotYetSent) {
  std::vector<Sale> paying;
  std::vector<PaidSale> cancelling;
  std::vector<PaidSale> refused;
  for (const std::string& provider : providers) {
    paying.emplace_back(provider);
    cancelling.emplace_back(provider);
    refused.emplace_back(provider).payment.fault("refund", "reject");
  }
  const auto failed_refunds = [] {
    return metric_at(stack().url("payment-1-metrics"), "holdfast_refunds_unfinished", "failed");
  };
  {
    std::list<OutsideLock> locks;
    for (const Sale& sale : paying) locks.emplace_back("lock:reservation:" + sale.reservation.id);
    for (const Sale& sale : paying) sale.payment.sandbox.does("pay");
    await([] { return reservation_waiters() >= 3; }, true);
    for (const std::string& replica : payment_replicas) stack().kill(replica);
  }
  for (const Sale& sale : cancelling) sale.reservation.does("cancel");
  for (const Sale& sale : refused) sale.reservation.does("cancel");
  for (const Sale& sale : paying) sale.reservation.is({{"status", "pending"}});
  for (const std::string& replica : payment_replicas) stack().start(replica);

  for (const Sale& sale : paying) {
    sale.reservation.becomes({{"status", "confirmed"}});
    sale.payment.sandbox.does("deliver");
    EXPECT_EQ(sale.reservation.events("payment.paid"), 1);
    expect(sale.reservation.postings("held"), Json::array({10'000}));
  }
  for (const Sale& sale : cancelling) sale.payment.ends_refunded(10'000);
  for (const Sale& sale : refused) {
    sale.payment.becomes({{"refunds", Json::array({{{"status", "failed"}}})}});
  }
  const auto listed =
      static_cast<double>(admin().list("/v1/refunds?status=failed").elements().size());
  await([&] { return failed_refunds() == listed; }, true);
}

}  // namespace
}  // namespace holdfast::scenarios
