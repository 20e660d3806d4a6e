#include <csignal>
#include <future>
#include <sstream>

#include <gtest/gtest.h>

#include "support/stack.hpp"
#include "support/steps.hpp"

namespace holdfast::scenarios {
namespace {

using namespace std::chrono_literals;
using test_support::Environment;

const Names programs{"holdfast-reservation", "holdfast-payment"};

void expect_refusal_to_start(const std::string& program, const Environment& changes,
                             const std::string& named) {
  const auto run = test_support::run({test_support::program(program)}, settings_with(changes));
  EXPECT_TRUE(run.exit_code == 1 || run.exit_code == 2) << run.exit_code << run.err;
  EXPECT_TRUE(run.err.contains(named)) << named << " is not in " << run.err;
}

TEST(StartUp, NamesTheSettingThatIsWrong) {
  const Environment wrong{{"HOLDFAST_DATABASE_URL", ""},
                          {"HOLDFAST_REDIS_URL", "ftp://127.0.0.1"},
                          {"HOLDFAST_API_KEYS", "root:0123456789abcdef0123456789abcdef"},
                          {"HOLDFAST_JWT_SECRET", "short"},
                          {"HOLDFAST_BATCH_LIMIT", "many"},
                          {"HOLDFAST_LOG_LEVEL", "loud"},
                          {"HOLDFAST_LISTEN", "nowhere"}};
  for_each(programs, [&](const std::string& program) {
    for (const auto& [name, value] : wrong) expect_refusal_to_start(program, {{name, value}}, name);
    expect_refusal_to_start(program, {{"HOLDFAST_API_KEYS", ""}, {"HOLDFAST_JWT_SECRET", ""}},
                            "HOLDFAST_API_KEYS");
    const std::string busy = "127.0.0.1:" + std::to_string(stack().port("sandbox"));
    expect_refusal_to_start(program, {{"HOLDFAST_LISTEN", busy}}, busy);
  });
  expect_refusal_to_start("holdfast-payment", {{"HOLDFAST_STRIPE_WEBHOOK_SECRET", ""}},
                          "HOLDFAST_STRIPE_WEBHOOK_SECRET");
}

TEST(StartUp, RefusesAnOldSchemaAndNamesTheCommandThatMendsIt) {
  const Environment empty{{"HOLDFAST_DATABASE_URL", stack().create_database()}};
  for_each(programs, [&](const std::string& program) {
    expect_refusal_to_start(program, empty, "holdfast migrate");
  });
  EXPECT_EQ(stack().holdfast({"migrate"}, empty).exit_code, 0);
  const ExtraReplica replica{"holdfast-reservation", empty};
  expect(admin().at(replica.url()).list("/v1/resources"), Json::array({}));
}

TEST(Metrics, AreThereAtZeroBeforeAnyRequest) {
  const Environment idle = stack_apart();
  for_each(programs, [&](const std::string& program) {
    const ExtraReplica replica{program, idle};
    const auto expect_zero = [&](const std::string& name, const std::string& label = {}) {
      EXPECT_EQ(metric_at(replica.metrics_url(), "holdfast_" + name, label), 0) << name << label;
    };
    for (const char* const name :
         {"lock_acquisitions_total", "lock_contended_total", "lock_wait_seconds_count",
          "lock_hold_seconds_count", "lock_waiters", "lock_lost_total"}) {
      expect_zero(name, R"(kind="reservation")");
    }
    expect_zero("lock_acquisitions_total", R"(outcome="timeout")");
    for (const char* const name : {"lock_degraded", "batch_size_count", "outbox_oldest_seconds"}) {
      expect_zero(name);
    }
    expect_zero("refunds_unfinished", R"(status="pending")");
    expect_zero("refunds_unfinished", R"(status="failed")");
    if (program != "holdfast-payment") return;
    for (const std::string& provider : providers) {
      expect_zero("webhooks_total", provider);
      expect_zero("provider_requests_total", provider);
    }
  });
}

TEST(Metrics, CountWebhooksCallsAndRequestsByRouteNotById) {
  const auto total = [](const std::string& name, const std::string& label) {
    return metric_at(stack().url("payment-1-metrics"), name, label) +
           metric_at(stack().url("payment-2-metrics"), name, label);
  };
  const double applied = total("holdfast_webhooks_total", R"(outcome="applied")");
  const double created = total("holdfast_provider_requests_total", R"(call="create")");
  const PaidSale sale{"portone"};
  await([&] { return total("holdfast_webhooks_total", R"(outcome="applied")") > applied; }, true);
  EXPECT_GT(total("holdfast_provider_requests_total", R"(call="create")"), created);

  const std::string url = stack().url("payment-1");
  admin().at(url).get(sale.payment.path).require_ok();
  const std::string page = nobody().at(stack().url("payment-1-metrics")).get("/metrics").body;
  EXPECT_TRUE(page.contains(R"(route="/v1/payments/{merchant_uid}")"));
  EXPECT_FALSE(page.contains(sale.payment.id));
}

TEST(Logs, AreJsonLinesThatHoldNoSecret) {
  const PaidSale sale{"stripe"};
  const std::string client_secret =
      Sale{"stripe"}.payment.read()["checkout"]["client_secret"].text();
  for (const char* const part : {"reservation-1", "reservation-2", "payment-1", "payment-2"}) {
    const std::string log = stack().log(part);
    EXPECT_FALSE(log.contains(client_secret)) << part;
    for (const auto& [name, value] : stack().environment()) {
      if (name.ends_with("API_KEY") || name.contains("SECRET") || name.contains("DATABASE")) {
        EXPECT_FALSE(log.contains(value)) << name << " is in the log of " << part;
      }
    }
    std::istringstream lines{log.substr(0, log.rfind('\n'))};
    for (std::string line; std::getline(lines, line);) {
      EXPECT_TRUE(line.starts_with('{') && Json::parse(line).has("level")) << line;
    }
  }
}

TEST(Locks, ThatStayHeldTimeOutAndAreNamedAsHot) {
  const Resource show;
  const ExtraReplica replica{"holdfast-reservation", {{"HOLDFAST_LOCK_WAIT_MS", "300"}}};
  {
    const OutsideLock lock{"lock:resource:" + show.id};
    const Reply reply = admin().at(replica.url()).post("/v1/reservations", show.order("ann"));
    expect(reply, "lock_timeout");
    EXPECT_TRUE(reply.header("Retry-After"));
    EXPECT_TRUE(stack().holdfast({"locks"}).out.contains(show.id));
  }
  const std::string url = replica.metrics_url();
  EXPECT_EQ(metric_at(url, "holdfast_lock_acquisitions_total", R"(outcome="timeout")"), 1);
  EXPECT_EQ(metric_at(url, "holdfast_lock_contended_total", R"(kind="resource")"), 1);
  await([&] { return nobody().at(url).get("/metrics").body.contains(show.id); }, true);
  expect(show.try_reserve("ann"), "201");
}

TEST(Shutdown, AnswersWhatItHasAcceptedAndExitsCleanly) {
  for_each(programs, [](const std::string& program) {
    const Sale sale{"stripe"};
    sale.payment.pay_quietly();
    ExtraReplica replica{program, {{"HOLDFAST_LOCK_WAIT_MS", "30000"}}};
    const Caller caller = admin().at(replica.url());
    std::future<Reply> reply;
    {
      const OutsideLock lock{"lock:reservation:" + sale.reservation.id};
      reply = std::async(std::launch::async, [&] {
        return caller.post(program == "holdfast-payment" ? sale.payment.path + "/confirm"
                                                         : sale.reservation.path + "/cancel");
      });
      await([&] { return metric_at(replica.metrics_url(), "holdfast_lock_waiters") > 0; }, true);
      replica.process().signal(SIGTERM);
      await([&] { return caller.get("/readyz").ok(); }, false);
    }
    expect(reply.get(), "200");
    EXPECT_EQ(replica.process().wait().exit_code, 0);
  });
}

TEST(QuietPayments, AreAskedAboutUntilTheirMoneyIsFound) {
  for_each({"pending", "failed", "cancelled"}, [](const std::string& status) {
    for_each(providers, [&](const std::string& provider) {
      SCOPED_TRACE(status);
      const Sale sale{provider};
      if (status == "failed") sale.payment.does("fail", {{"reason", "closed the window"}});
      sale.payment.pay_quietly();
      if (status == "cancelled") {
        sale.reservation.does("cancel");
        sale.payment.ends_refunded(10'000);
      } else {
        sale.reservation.becomes({{"status", "confirmed"}});
      }
      EXPECT_LE(sale.payment.details()["calls"]["fetch"].number(), 5);
    });
  });
}

TEST(Reconcile, RecordsAndListsWhatNoWebhookReported) {
  const std::string from = from_now(0s);
  std::vector<Payment> refunded;
  for (const std::string& provider : providers) {
    refunded.push_back(PaidSale{provider}.payment);
  }
  const PaidSale in_step{"stripe"};
  for (const Payment& payment : refunded) {
    payment.sandbox.does("refund", {{"amount", 2500}, {"webhook", false}});
  }
  const Names command{"reconcile", "--from", from, "--to", from_now(1h)};
  const auto first = stack().holdfast(command);
  EXPECT_FALSE(first.out.contains(in_step.payment.id)) << first.out;

  const auto second = stack().holdfast(command);
  EXPECT_EQ(second.exit_code, 0) << second.err;
  for (const Payment& payment : refunded) {
    payment.is({{"refunded", 2500}});
    EXPECT_TRUE(first.out.contains(payment.id)) << first.out << first.err;
    EXPECT_FALSE(second.out.contains(payment.id)) << second.out;
  }
}

}  // namespace
}  // namespace holdfast::scenarios
