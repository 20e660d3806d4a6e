#pragma once

#include <array>
#include <cstddef>
#include <memory>

#include <curl/curl.h>

#include "holdfast/client/client.hpp"

namespace holdfast::client {

// One request as a libcurl handle, and what comes back. Refers to the request and the options.
class Transfer {
 public:
  Transfer(const Request& request, const Options& options);
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;
  ~Transfer() = default;

  [[nodiscard]] CURL* handle() const { return handle_.get(); }
  Result finish(CURLcode code);

 private:
  template <typename Value>
  void set(CURLoption option, Value value);
  void set_url();
  void set_headers();
  void set_method_and_body();

  static int on_connected(void* self, char* remote, char* local, int remote_port, int local_port);
  static std::size_t on_body(char* bytes, std::size_t size, std::size_t count, void* self);

  const Request& request_;
  const Options& options_;
  Response response_;
  int attempts_ = 0;
  std::array<char, CURL_ERROR_SIZE> error_{};
  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers_{nullptr,
                                                                       curl_slist_free_all};
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle_{curl_easy_init(), curl_easy_cleanup};
};

}  // namespace holdfast::client
