#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include <boost/json/value.hpp>

#include "holdfast/base/settings.hpp"
#include "holdfast/client/client.hpp"

namespace holdfast::cli::demo {

namespace json = boost::json;

struct Reply {
  int status = 0;
  json::value body;

  [[nodiscard]] bool ok() const { return status < 300; }
  [[nodiscard]] bool refused_as(std::string_view code) const {
    return !ok() && body.at("code").as_string() == code;
  }
};

// The replicas of one service, called in turn. Safe from any thread.
class Api {
 public:
  // `setting` lists their URLs.
  Api(const base::Settings& settings, std::string_view setting, base::Secret key);

  // Throws unless it is answered, with success or with a 409.
  Reply attempt(const std::string& path, const json::value& body = json::object{});
  // These throw on any refusal.
  json::value post(const std::string& path, const json::value& body = json::object{});
  json::value get(const std::string& path);

 private:
  Reply call(const char* method, const std::string& path, std::string body, bool may_conflict);

  std::vector<std::string> urls_;
  base::Secret key_;
  client::Client client_;
  std::atomic<std::size_t> calls_ = 0;
};

// Makes `count` calls, many at a time, and returns their replies in order.
std::vector<Reply> rush(std::size_t count, const std::function<Reply(std::size_t)>& call);

// Polls for some seconds at most. The caller finds out from what it counts next.
void await(const std::function<bool()>& condition);

inline base::SettingsError not_sourced(std::string_view setting) {
  return {setting, "is not set; after `make up`, run `source .run/env`"};
}

inline std::string text_at(const json::value& object, std::string_view name) {
  return std::string{object.at(name).as_string()};
}

}  // namespace holdfast::cli::demo
