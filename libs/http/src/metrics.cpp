#include "holdfast/http/metrics.hpp"

#include <map>
#include <memory>
#include <mutex>
#include <utility>

#include <prometheus/histogram.h>

namespace holdfast::http {
namespace {

class Durations {
 public:
  explicit Durations(base::Metrics& metrics)
      : family_(metrics.histograms("holdfast_http_request_duration_seconds",
                                   "Time from a request's last byte to its reply.")) {}

  prometheus::Histogram& of(const Route* route, int status) {
    const std::scoped_lock lock{mutex_};
    prometheus::Histogram*& histogram = known_[{route, status}];
    if (histogram == nullptr) {
      // Labels never hold a caller's text, which has no bound.
      histogram = &family_.Add(
          {{"method", route != nullptr ? route->method : "other"},
           {"route", route != nullptr ? route->pattern : "unmatched"},
           {"status", std::to_string(status)}},
          prometheus::Histogram::BucketBoundaries{0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05,
                                                  0.1, 0.25, 0.5, 1, 2.5, 5, 10});
    }
    return *histogram;
  }

 private:
  prometheus::Family<prometheus::Histogram>& family_;
  std::mutex mutex_;
  std::map<std::pair<const Route*, int>, prometheus::Histogram*> known_;
};

}  // namespace

Router metrics_routes(base::Metrics& metrics) {
  Router router;
  router.add("GET", "/metrics", [&metrics](const Request& /*request*/, const Responder& respond) {
    respond(Response{.content_type = "text/plain; version=0.0.4; charset=utf-8",
                     .body = metrics.text()});
  });
  return router;
}

Observer duration_observer(base::Metrics& metrics) {
  return [durations = std::make_shared<Durations>(metrics)](const Route* route, int status,
                                                            std::chrono::nanoseconds duration) {
    durations->of(route, status).Observe(std::chrono::duration<double>{duration}.count());
  };
}

}  // namespace holdfast::http
