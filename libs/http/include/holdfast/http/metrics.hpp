#pragma once

#include "holdfast/base/metrics.hpp"
#include "holdfast/http/router.hpp"
#include "holdfast/http/server.hpp"

namespace holdfast::http {

// GET /metrics, for a Server on a port of its own. `metrics` must outlive that server.
Router metrics_routes(base::Metrics& metrics);

// Keeps holdfast_http_request_duration_seconds{method,route,status}, for ServerConfig::observer.
Observer duration_observer(base::Metrics& metrics);

}  // namespace holdfast::http
