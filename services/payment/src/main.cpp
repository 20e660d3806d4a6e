#include "holdfast/base/process.hpp"
#include "holdfast/service/service.hpp"

#include "jobs.hpp"
#include "routes.hpp"

int main() {
  using namespace holdfast;
  return base::run_main("holdfast-payment", [](const base::Settings& settings) {
    service::Service service(settings, {.api = "0.0.0.0:8081", .metrics = "0.0.0.0:9091"});
    payment::Gateways gateways(settings, service.backend().metrics());
    const payment::Context context{.backend = &service.backend(), .gateways = &gateways};
    payment::add_open_route(service.api(), context);
    payment::add_webhook_route(service.api(), context);
    payment::add_payment_routes(service.api(), context);
    payment::add_refund_routes(service.api(), context);
    payment::add_ledger_routes(service.api());
    if (!service.start()) return;

    {
      const payment::Jobs jobs(service.backend(), gateways, events::Config::from(settings));
      service.serve();
    }
    // Commands that are still under way refer to the gateways.
    service.stop();
  });
}
