#pragma once

#include <string>
#include <string_view>

#include "holdfast/http/response.hpp"

namespace holdfast::http {

// What a reply takes from its request and its connection.
struct Envelope {
  std::string request_id;
  Fields headers;
  bool head_only = false;
  bool keep_alive = false;
  // An HTTP/1.0 client closes unless it is told otherwise.
  bool announce_keep_alive = false;
};

std::string_view reason_phrase(int status);

// Appends the reply as it goes on the wire.
void write_reply(std::string& out, const Response& response, const Envelope& envelope);

}  // namespace holdfast::http
