#include "inquiry.hpp"

#include "holdfast/domain/commands/record_news.hpp"

namespace holdfast::payment {

void inquire(const service::Call& call, Context context, const Payment& payment,
             std::move_only_function<void(Outcome)> then) {
  Gateway& gateway = context.gateways->of(payment);
  call.post(
      gateway.pool(), base::WorkerPool::Lane::urgent,
      [&gateway, &engine = context.backend->engine(), payment, then = std::move(then),
       traceparent = call.traceparent()]() mutable {
        auto news = gateway.observe(payment);
        if (!news) {
          then(gateway.unavailable(news.error()));
          return;
        }
        then(engine.run(
            RecordNews{.uid = payment.uid, .source = payment.provider, .news = std::move(*news)},
            traceparent));
      });
}

}  // namespace holdfast::payment
