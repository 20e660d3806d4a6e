#include <cstdint>
#include <map>
#include <memory>

#include "holdfast/base/time.hpp"
#include "holdfast/domain/commands/record_news.hpp"
#include "holdfast/store/queries.hpp"
#include "holdfast/store/sweeps.hpp"

#include "allowance.hpp"
#include "inquiry.hpp"
#include "routes.hpp"

namespace holdfast::payment {
namespace {

using base::WorkerPool;
using service::Call;

enum class Fate : std::uint8_t { applied, ignored, rejected, failed };
constexpr auto names(Fate /*unused*/) {
  return std::to_array<std::string_view>({"applied", "ignored", "rejected", "failed"});
}

// One provider's webhooks. Their reads go in the background lane, where a flood delays no customer.
class Webhooks {
 public:
  Webhooks(Context context, const providers::Provider& provider)
      : context_(context),
        provider_(&provider),
        fates_(context.backend->metrics().counters_by(
            "holdfast_webhooks_total", "Webhooks by what became of them.", "outcome", names(Fate{}),
            {{"provider", std::string(name_of(provider.name()))}})) {}

  void receive(const Call& call) {
    const http::Request& request = call.request();
    auto notice = provider_->read_webhook(
        {.body = request.body, .header = [&](auto name) { return request.header(name); }},
        base::now());
    if (!notice) reject(notice.error());
    if (notice->observation && notice->merchant_uid) {
      apply(call, *notice->merchant_uid, std::move(*notice->observation));
    } else if (notice->merchant_uid || notice->provider_payment_id) {
      call.with_database([this, call, hint = std::move(*notice)](
                             store::Database& database) { follow(call, hint, database); },
                         WorkerPool::Lane::background);
    } else {
      acknowledge(call, Fate::ignored);
    }
  }

 private:
  void apply(const Call& call, const MerchantUid& uid, Observation news) {
    auto fate = std::make_shared<Fate>(Fate::ignored);
    context_.backend->engine().submit(call.submission(
        RecordNews{.uid = uid, .source = provider_->name(), .news = std::move(news)},
        [fate](const Decision& decision, auto /*events*/) {
          *fate = fate_of(decision);
          return engine::Reply{};
        },
        [this, call, uid, fate](const engine::Result& result) {
          if (result || result.error().code == Code::not_found) {
            acknowledge(call, *fate);
          } else {
            leave_for_later(call, uid, result.error());
          }
        }));
  }

  // A hint proves nothing, so the provider is asked.
  void follow(const Call& call, const providers::Notice& hint, store::Database& database) {
    const auto found = hint.merchant_uid ? store::find_payment(database, *hint.merchant_uid)
                                         : store::find_payment(database, provider_->name(),
                                                               *hint.provider_payment_id);
    if (!found || found->payment().provider != provider_->name()) {
      acknowledge(call, Fate::ignored);
      return;
    }
    if (!allowance_.take(found->uid)) {
      // Once this is stored the sweep will ask, once for however many hints there were.
      store::add_hint(database, provider_->name(), found->uid);
      acknowledge(call, Fate::ignored);
      return;
    }
    inquire(call, context_, found->payment(), [this, call, uid = found->uid](const Outcome& known) {
      if (!known) {
        leave_for_later(call, uid, known.error());
        return;
      }
      if (fate_of(*known) == Fate::applied) allowance_.give_back(uid);
      acknowledge(call, fate_of(*known));
    });
  }

  // Some providers never send a webhook again.
  void leave_for_later(const Call& call, const MerchantUid& uid, const Refusal& why) {
    count(Fate::failed);
    call.with_database(
        [this, call, uid, detail = why.detail](store::Database& database) {
          store::add_hint(database, provider_->name(), uid);
          call.answer(refuse(Code::unavailable, "the webhook could not be applied: " + detail));
        },
        WorkerPool::Lane::background);
  }

  [[noreturn]] void reject(providers::BadWebhook why) {
    count(Fate::rejected);
    throw http::ProblemError(
        why == providers::BadWebhook::invalid_signature
            ? http::Problem{.status = 400,
                            .code = "invalid_signature",
                            .detail = "the signature is missing, too old or not of this body"}
            : http::Problem{.status = 400,
                            .code = "malformed",
                            .detail = "the body is not a webhook of this provider"});
  }

  void acknowledge(const Call& call, Fate fate) {
    count(fate);
    call.answer(engine::Reply{.body = R"({"received":true})"});
  }

  static Fate fate_of(const Decision& decision) {
    return decision.events.empty() ? Fate::ignored : Fate::applied;
  }

  void count(Fate fate) { fates_.at(std::to_underlying(fate))->Increment(); }

  Context context_;
  const providers::Provider* provider_;
  std::vector<prometheus::Counter*> fates_;
  Allowance allowance_;
};

}  // namespace

void add_webhook_route(service::Api& api, Context context) {
  auto by_provider = std::make_shared<std::map<std::string_view, Webhooks>>();
  for (const auto& [name, gateway] : context.gateways->all()) {
    by_provider->try_emplace(name_of(name), context, gateway.provider());
  }
  api.add("POST", "/v1/webhooks/{provider}", service::access::anyone,
          [by_provider](const Call& call) {
            const std::string name = call.id("provider", "provider");
            const auto webhooks = by_provider->find(name);
            if (webhooks == by_provider->end()) wire::raise(not_found("provider", name));
            webhooks->second.receive(call);
          });
}

}  // namespace holdfast::payment
