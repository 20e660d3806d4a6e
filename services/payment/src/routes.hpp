#pragma once

#include "holdfast/service/api.hpp"

#include "gateway.hpp"

namespace holdfast::payment {

// What the routes work with. It must outlive the requests.
struct Context {
  service::Backend* backend;
  Gateways* gateways;
};

void add_open_route(service::Api& api, Context context);
void add_payment_routes(service::Api& api, Context context);
void add_refund_routes(service::Api& api, Context context);
void add_webhook_route(service::Api& api, Context context);
void add_ledger_routes(service::Api& api);

}  // namespace holdfast::payment
