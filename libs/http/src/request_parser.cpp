#include "request_parser.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include <boost/beast/http/basic_parser.hpp>

#include "holdfast/base/text.hpp"

#include "problems.hpp"

namespace holdfast::http {
namespace {

namespace beast = boost::beast;
using beast::error_code;
using beast::string_view;

constexpr std::size_t header_line_limit = 100;
constexpr std::size_t usual_header_lines = 8;

// Has Beast write straight into our Request.
class Collector final : public beast::http::basic_parser<true> {
 public:
  explicit Collector(const Limits& limits) {
    header_limit(static_cast<std::uint32_t>(limits.header_bytes));
    body_limit(limits.body_bytes);
  }

  RequestParser::Parsed& parsed() { return parsed_; }

 protected:
  void on_request_impl(beast::http::verb /*verb*/, string_view method, string_view target,
                       int version, error_code& /*error*/) override {
    parsed_.request.method = method;
    parsed_.request.path = target;
    parsed_.request.headers.reserve(usual_header_lines);
    parsed_.http_1_0 = version == 10;
  }

  void on_field_impl(beast::http::field /*field*/, string_view name, string_view value,
                     error_code& /*error*/) override {
    Fields& headers = parsed_.request.headers;
    if (headers.size() == header_line_limit) throw header_too_large(header_line_limit, "lines");
    std::string& stored = headers.emplace_back(name, value).first;
    std::ranges::transform(stored, stored.begin(), base::to_lower);
  }

  void on_header_impl(error_code& /*error*/) override {
    // Beast would read the body of any other coding as the next request.
    if (!chunked() && find_field(parsed_.request.headers, "transfer-encoding")) {
      throw malformed("The only Transfer-Encoding taken is chunked.");
    }
  }

  std::size_t on_body_impl(string_view bytes, error_code& /*error*/) override {
    parsed_.request.body.append(bytes.data(), bytes.size());
    return bytes.size();
  }

  std::size_t on_chunk_body_impl(std::uint64_t /*remaining*/, string_view bytes,
                                 error_code& error) override {
    return on_body_impl(bytes, error);
  }

  void on_finish_impl(error_code& /*error*/) override { parsed_.keep_alive = keep_alive(); }

  // Memory is taken as bytes arrive, not as they are promised, so these have nothing to do.
  void on_body_init_impl(const boost::optional<std::uint64_t>& /*length*/,
                         error_code& /*error*/) override {}
  void on_chunk_header_impl(std::uint64_t /*size*/, string_view /*extensions*/,
                            error_code& /*error*/) override {}
  void on_trailer_field_impl(beast::http::field /*field*/, string_view /*name*/,
                             string_view /*value*/, error_code& /*error*/) override {}
  void on_response_impl(int /*status*/, string_view /*reason*/, int /*version*/,
                        error_code& /*error*/) override {}

 private:
  RequestParser::Parsed parsed_;
};

bool expects_continue(const RequestParser::Parsed& parsed) {
  const auto expectation = find_field(parsed.request.headers, "expect");
  return expectation && !parsed.http_1_0 && base::equal_ignoring_case(*expectation, "100-continue");
}

ProblemError to_problem(const error_code& error, const Limits& limits) {
  if (error == beast::http::error::body_limit) return body_too_large(limits.body_bytes);
  if (error == beast::http::error::header_limit) {
    return header_too_large(limits.header_bytes, "bytes");
  }
  return malformed("This is not an HTTP/1.1 request: " + error.message() + ".");
}

}  // namespace

struct RequestParser::Impl {
  Limits limits;
  // A Beast parser reads one message only.
  std::optional<Collector> collector;

  Collector& current() { return collector ? *collector : collector.emplace(limits); }
};

RequestParser::RequestParser(const Limits& limits) : impl_(std::make_unique<Impl>(limits)) {}

RequestParser::~RequestParser() = default;

RequestParser::Progress RequestParser::feed(std::string_view& input) {
  Collector& collector = impl_->current();
  while (!input.empty()) {
    const bool had_header = collector.is_header_done();
    error_code error;
    input.remove_prefix(collector.put(boost::asio::buffer(input.data(), input.size()), error));
    if (error == beast::http::error::need_more) {
      if (input.size() > impl_->limits.header_bytes) throw malformed("A chunk's line is too long.");
      break;
    }
    if (error) throw to_problem(error, impl_->limits);
    if (collector.is_done()) return Progress::complete;
    if (!had_header && input.empty() && expects_continue(collector.parsed())) {
      return Progress::awaits_continue;
    }
  }
  return Progress::incomplete;
}

RequestParser::Parsed RequestParser::take() {
  Parsed parsed = std::move(impl_->current().parsed());
  impl_->collector.reset();
  return parsed;
}

}  // namespace holdfast::http
