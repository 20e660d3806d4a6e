#include "demo/api.hpp"

#include <chrono>
#include <stdexcept>
#include <thread>
#include <utility>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "parallel.hpp"

namespace holdfast::cli::demo {
namespace {

constexpr std::size_t connections = 100;
constexpr std::chrono::seconds patience{30};

}  // namespace

Api::Api(const base::Settings& settings, std::string_view setting, base::Secret key)
    : urls_(settings.list(setting)), key_(std::move(key)), client_({.timeout = patience}) {
  if (urls_.empty()) throw not_sourced(setting);
}

Reply Api::call(const char* method, const std::string& path, std::string body, bool may_conflict) {
  client::Request request{
      .method = method, .url = urls_[calls_++ % urls_.size()] + path, .body = std::move(body)};
  if (!key_.empty()) request.headers.emplace_back("Authorization", "Bearer " + key_.reveal());
  const auto reply = client_.send(request);
  const auto failure = [&](const std::string& cause) {
    return std::runtime_error{request.method + " " + request.url + ": " + cause};
  };
  if (!reply) throw failure(reply.error().message);
  if (!reply->ok() && (reply->status != 409 || !may_conflict)) {
    throw failure(std::to_string(reply->status) + " " + reply->body);
  }
  return {.status = reply->status, .body = json::parse(reply->body)};
}

Reply Api::attempt(const std::string& path, const json::value& body) {
  return call("POST", path, json::serialize(body), true);
}

json::value Api::post(const std::string& path, const json::value& body) {
  return call("POST", path, json::serialize(body), false).body;
}

json::value Api::get(const std::string& path) {
  return call("GET", path, {}, false).body;
}

std::vector<Reply> rush(std::size_t count, const std::function<Reply(std::size_t)>& call) {
  std::vector<Reply> replies(count);
  for_each_in_parallel(count, connections,
                       [&](std::size_t index) { replies[index] = call(index); });
  return replies;
}

void await(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!condition() && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(std::chrono::milliseconds{25});
  }
}

}  // namespace holdfast::cli::demo
