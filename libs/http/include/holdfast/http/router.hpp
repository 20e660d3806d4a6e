#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "holdfast/http/request.hpp"
#include "holdfast/http/responder.hpp"

namespace holdfast::http {

// Runs on one of the server's threads, so it must not block: it answers at once, or hands a copy of
// the responder to whoever will. It may take the responder by value or by reference.
using Handler = std::function<void(const Request&, const Responder&)>;

struct Route {
  std::string method;
  // Such as "/v1/reservations/{id}/cancel". A {name} stands for one whole segment.
  std::string pattern;
  Handler handler;
};

class Router {
 public:
  // The first route added that fits a request gets it. A GET route also answers HEAD.
  void add(std::string method, std::string pattern, Handler handler);

  [[nodiscard]] const std::vector<Route>& routes() const { return routes_; }

  // Null if none fits. Otherwise `params` gets the decoded parameters. Throws a `malformed`
  // ProblemError if one of them is not valid percent-encoding.
  [[nodiscard]] const Route* match(std::string_view method, std::string_view path,
                                   Fields& params) const;
  // For an Allow header; empty if no route has that path.
  [[nodiscard]] std::string methods_for(std::string_view path) const;

 private:
  std::vector<Route> routes_;
};

}  // namespace holdfast::http
