#include <algorithm>
#include <atomic>
#include <iostream>
#include <mutex>
#include <thread>

#include <boost/json/array.hpp>
#include <boost/json/value.hpp>

#include "holdfast/base/log.hpp"
#include "holdfast/base/metrics.hpp"
#include "holdfast/base/text.hpp"
#include "holdfast/base/time.hpp"
#include "holdfast/domain/commands/record_news.hpp"
#include "holdfast/providers/configured.hpp"
#include "holdfast/providers/order.hpp"
#include "holdfast/service/backend.hpp"
#include "holdfast/store/queries.hpp"
#include "holdfast/store/sweeps.hpp"

#include "command.hpp"
#include "connections.hpp"
#include "output.hpp"
#include "parallel.hpp"
#include "progress.hpp"

namespace holdfast::cli {
namespace {

constexpr std::size_t calls_at_once = 8;
constexpr int tries = 3;

Instant time_of(const Invocation& invocation, const std::string& option, std::string_view usual) {
  const std::string text = invocation.value(option).value_or(std::string(usual));
  if (const auto time = base::parse_rfc3339(text)) return *time;
  constexpr std::int64_t furthest = 10'000;
  const auto count = base::parse_integer(std::string_view(text).substr(0, text.size() - 1));
  if (count >= 0 && count <= furthest) {
    if (text.ends_with('h')) return base::now() - std::chrono::hours{*count};
    if (text.ends_with('d')) return base::now() - std::chrono::days{*count};
  }
  throw UsageError{option + " must be a time with an offset, such as 2031-03-01T00:00:00Z, or an " +
                   "age, such as 36h or 30d"};
}

struct Finding {
  Payment before;
  // With the provider's news recorded.
  Payment after;
  // Set if the books cannot be made to agree.
  std::optional<std::string> trouble;
};

class Reconciliation {
 public:
  Reconciliation(const base::Settings& settings, Window period)
      : config_(service::engine_config(settings)),
        database_(config_.database_url, 2),
        engine_(config_, metrics_),
        period_(period) {
    require_schema(database_);
  }

  void run(const std::vector<std::unique_ptr<providers::Provider>>& providers) {
    std::int64_t total = 0;
    for (const auto& provider : providers) {
      total += store::count_payments(database_, provider->name(), period_.period());
    }
    Progress progress("Asking the providers", total);
    for_each_in_parallel(providers.size(), providers.size(),
                         [&](std::size_t index) { walk(*providers[index], progress); });
  }

  [[nodiscard]] std::int64_t asked() const { return asked_; }
  [[nodiscard]] const std::vector<Finding>& findings() const { return findings_; }

 private:
  void walk(providers::Provider& provider, Progress& progress) {
    store::Page page{.limit = 500, .created = period_};
    do {
      const auto listing = store::list_payments(database_, {.provider = provider.name()}, page);
      for_each_in_parallel(listing.data.size(), calls_at_once, [&](std::size_t index) {
        check(provider, listing.data[index].payment());
        progress.advance();
      });
      page.after = listing.next;
    } while (page.after);
  }

  void check(providers::Provider& provider, const Payment& payment) {
    // The provider never heard of the first, and can have nothing more to say of the second.
    if (payment.due.amount == 0 || payment.voiding == Voiding::done) return;
    ++asked_;
    Finding finding{.before = payment, .after = payment};
    if (const auto news = ask(provider, payment); !news) {
      finding.trouble = "no answer: " + news.error().detail;
    } else if (payment.received && news->received != payment.received) {
      finding.trouble = "the provider does not show the money that we recorded";
    } else if (const Outcome recorded = engine_.run(
                   RecordNews{.uid = payment.uid, .source = payment.provider, .news = *news})) {
      if (recorded->events.empty()) return;
      finding.after = recorded->payment();
    } else {
      finding.trouble = "not recorded: " + recorded.error().detail;
    }
    const std::scoped_lock lock(mutex_);
    findings_.push_back(std::move(finding));
  }

  providers::Answer<Observation> ask(providers::Provider& provider, const Payment& payment) {
    for (int attempt = 1;; ++attempt) {
      std::this_thread::sleep_for(
          store::budget_call(database_, provider.name(), provider.habits().background_rate));
      auto news = provider.observe(providers::order_of(payment));
      if (news || attempt == tries) return news;
    }
  }

  engine::Config config_;
  base::Metrics metrics_;
  store::Database database_;
  engine::Engine engine_;
  Window period_;
  std::atomic<std::int64_t> asked_ = 0;
  std::mutex mutex_;
  std::vector<Finding> findings_;
};

boost::json::value to_json(const Payment& payment) {
  return {{"status", name_of(payment.status)},
          {"received", payment.received.value_or(Money{}).amount},
          {"refunded", payment.refunded()}};
}

void print_as_json(const Reconciliation& done) {
  boost::json::array differences;
  for (const auto& [before, after, trouble] : done.findings()) {
    differences.push_back({{"merchant_uid", before.uid.text},
                           {"provider", name_of(before.provider)},
                           {"currency", after.received.value_or(after.due).currency.code()},
                           {"before", to_json(before)},
                           {"after", to_json(after)},
                           {"trouble", trouble ? boost::json::value(*trouble) : nullptr}});
  }
  print_json(boost::json::object{{"asked", done.asked()}, {"differences", differences}});
}

std::string state_text(const Payment& payment) {
  std::string text(name_of(payment.status));
  if (const auto& received = payment.received) {
    text += ": received " + money_text(*received) + ", refunded " +
            money_text({.amount = payment.refunded(), .currency = received->currency});
  }
  return text;
}

void print_for_people(const Reconciliation& done) {
  std::vector<Row> rows{{"PAYMENT", "PROVIDER", "WAS", "NOW"}};
  for (const auto& [before, after, trouble] : done.findings()) {
    rows.push_back({before.uid.text, std::string(name_of(before.provider)), state_text(before),
                    trouble.value_or(state_text(after))});
  }
  if (!done.findings().empty()) print_table(rows);
  std::cout << "Asked about " << done.asked() << " payments; " << done.findings().size()
            << " differed or could not be checked.\n";
}

Exit reconcile(const Invocation& invocation) {
  const Window period{.opens_at = time_of(invocation, "--from", "3d"),
                      .closes_at = time_of(invocation, "--to", "0h")};
  if (period.period().empty()) throw UsageError{"--to must be after --from"};
  const auto providers = providers::configured(invocation.settings);
  if (providers.empty()) std::cerr << "No provider's keys are set, so there is nobody to ask.\n";

  log::set_level(log::Level::warn);
  Reconciliation reconciliation(invocation.settings, period);
  reconciliation.run(providers);
  invocation.json ? print_as_json(reconciliation) : print_for_people(reconciliation);
  const bool troubled = std::ranges::any_of(
      reconciliation.findings(), [](const Finding& each) { return each.trouble.has_value(); });
  return troubled ? Exit::failed : Exit::ok;
}

const Registration registration{{
    .name = "reconcile",
    .summary = "Ask the providers about every payment of a period, and record the differences",
    .options = {{.name = "--from",
                 .help = "Payments opened since this time, or this long ago (default 3d)",
                 .value_name = "TIME"},
                {.name = "--to", .help = "And before this (default now)", .value_name = "TIME"}},
    .examples = {"holdfast reconcile", "holdfast reconcile --from 120d --to 3d",
                 "holdfast reconcile --from 2031-03-01T00:00:00+09:00 --json"},
    .run = reconcile,
}};

}  // namespace
}  // namespace holdfast::cli
