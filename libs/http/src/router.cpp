#include "holdfast/http/router.hpp"

#include <algorithm>
#include <utility>

#include "percent.hpp"

namespace holdfast::http {
namespace {

// Calls `on_param` with the name and the encoded value of each parameter that it passes.
template <typename OnParam>
bool fits(std::string_view pattern, std::string_view path, const OnParam& on_param) {
  while (true) {
    const auto literal = pattern.substr(0, pattern.find('{'));
    if (literal.size() == pattern.size()) return path == literal;
    if (!path.starts_with(literal)) return false;
    pattern.remove_prefix(literal.size() + 1);
    path.remove_prefix(literal.size());

    const auto name = pattern.substr(0, pattern.find('}'));
    const auto value = path.substr(0, path.find('/'));
    if (value.empty()) return false;
    on_param(name, value);
    pattern = pattern.substr(name.size() + 1);
    path.remove_prefix(value.size());
  }
}

bool fits(std::string_view pattern, std::string_view path) {
  return fits(pattern, path, [](std::string_view, std::string_view) {});
}

}  // namespace

void Router::add(std::string method, std::string pattern, Handler handler) {
  routes_.push_back(
      {.method = std::move(method), .pattern = std::move(pattern), .handler = std::move(handler)});
}

const Route* Router::match(std::string_view method, std::string_view path, Fields& params) const {
  if (method == "HEAD") method = "GET";
  const auto found = std::ranges::find_if(routes_, [&](const Route& route) {
    return route.method == method && fits(route.pattern, path);
  });
  if (found == routes_.end()) return nullptr;
  fits(found->pattern, path, [&](std::string_view name, std::string_view value) {
    params.emplace_back(name, percent_decode(value, Plus::is_plus));
  });
  return &*found;
}

std::string Router::methods_for(std::string_view path) const {
  std::string methods;
  for (const Route& route : routes_) {
    if (!fits(route.pattern, path) || methods.contains(route.method)) continue;
    methods.append(methods.empty() ? "" : ", ").append(route.method);
  }
  return methods;
}

}  // namespace holdfast::http
