#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "holdfast/http/request.hpp"
#include "holdfast/http/server.hpp"

namespace holdfast::http {

// Turns the bytes of a connection into one Request after another.
class RequestParser {
 public:
  enum class Progress : std::uint8_t { incomplete, awaits_continue, complete };

  struct Parsed {
    // With the whole target, query and all, as its `path`.
    Request request;
    bool keep_alive = false;
    bool http_1_0 = false;
  };

  explicit RequestParser(const Limits& limits);
  RequestParser(const RequestParser&) = delete;
  RequestParser& operator=(const RequestParser&) = delete;
  ~RequestParser();

  // Removes what it has used from `input`; the rest must be given again. Throws ProblemError.
  Progress feed(std::string_view& input);

  // What has been read so far. The next feed starts a new request.
  Parsed take();

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace holdfast::http
