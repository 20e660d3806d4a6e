#include "inquiry.hpp"

#include "holdfast/domain/commands/record_news.hpp"

namespace holdfast::payment {

void inquire(const service::Call& call, Context context, const Payment& payment,
             const std::function<void(const Outcome&)>& then) {
  Gateway& gateway = context.gateways->of(payment);
  auto ask = [&gateway, &engine = context.backend->engine(), payment,
              traceparent = call.traceparent()] -> Outcome {
    auto news = gateway.observe(payment);
    if (!news) return gateway.unavailable(news.error());
    return engine.run(
        RecordNews{.uid = payment.uid, .source = payment.provider, .news = std::move(*news)},
        traceparent);
  };
  if (!gateway.pool().try_post(base::WorkerPool::Lane::urgent, [call, ask = std::move(ask), then] {
        call.guard([&] { then(ask()); });
      })) {
    then(refuse(Code::overloaded, "too many calls to this provider are waiting"));
  }
}

}  // namespace holdfast::payment
