#include <functional>
#include <ranges>
#include <string>

#include "holdfast/client/encoding.hpp"

#include "actions.hpp"
#include "routes.hpp"

namespace holdfast::sandbox {
namespace {

constexpr std::string_view page_head = R"html(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Holdfast sandbox</title>
<style>
  :root { color-scheme: light dark; font: 1rem/1.5 system-ui, sans-serif }
  main { max-width: 36rem; margin: 3rem auto; padding: 0 1rem }
  dl { display: grid; grid-template-columns: max-content auto; gap: .25rem 1.5rem }
  dt { color: GrayText } dd { margin: 0; overflow-wrap: anywhere }
  button { font: inherit; padding: .5rem 1.5rem; margin-right: .5rem; cursor: pointer }
</style>
<main>
)html";

std::string escaped(std::string_view text) {
  std::string html;
  for (const char letter : text) {
    if (std::string_view{"&<>\"'"}.contains(letter)) {
      html += "&#" + std::to_string(static_cast<int>(letter)) + ';';
    } else {
      html += letter;
    }
  }
  return html;
}

http::Response page(int status, const std::string& content) {
  return {.status = status,
          .content_type = "text/html; charset=utf-8",
          .body = std::string{page_head} + content + "</main>\n",
          .headers = {{"Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'"},
                      {"Cache-Control", "no-store"}}};
}

std::string checkout_path(std::string_view merchant_uid) {
  return "/checkout/" + client::url_encode(merchant_uid);
}

// "USD 14.20"
std::string shown(Money money) {
  const Amount unit = minor_per_major(money.currency);
  std::string text = std::string{money.currency.code()} + ' ' + std::to_string(money.amount / unit);
  if (unit > 1) text += '.' + std::to_string(unit + money.amount % unit).substr(1);
  return text;
}

bool is_payable(const Payment& payment) {
  return payment.status == Payment::Status::open || payment.status == Payment::Status::declined;
}

Payment* find_payment(Books& books, std::string_view merchant_uid) {
  Order* const order = books.orders.find(std::string{merchant_uid});
  return order != nullptr && !merchant_uid.empty() ? order->payment() : nullptr;
}

http::Response list_page(Sandbox& sandbox, const http::Request& /*request*/) {
  std::string items;
  for (const std::string& merchant_uid :
       sandbox.books.orders.keys() | std::views::reverse | std::views::take(50)) {
    if (const Payment* const payment = find_payment(sandbox.books, merchant_uid)) {
      items += "<li><a href=\"" + checkout_path(merchant_uid) + "\">" + escaped(merchant_uid) +
               "</a> " + shown(payment->money) + ", " + std::string{name_of(payment->status)} +
               '\n';
    }
  }
  return page(200, "<h1>Latest payments</h1>\n" +
                       (items.empty() ? "<p>None yet. Open one with <code>POST /v1/payments</code>."
                                      : "<ul>\n" + items + "</ul>"));
}

http::Response checkout_page(Sandbox& sandbox, const http::Request& request) {
  const std::string_view merchant_uid = request.param("merchant_uid");
  const Payment* const payment = find_payment(sandbox.books, merchant_uid);
  if (payment == nullptr) {
    return page(404, "<h1>No such payment</h1>\n<p>Nothing was opened as <code>" +
                         escaped(merchant_uid) + "</code>. <a href=\"/\">Latest payments</a>\n");
  }
  std::string content = "<h1>" + shown(payment->money) + "</h1>\n<dl>\n<dt>Payment<dd>" +
                        escaped(merchant_uid) + "\n<dt>Provider<dd>" +
                        std::string{name_of(payment->provider)} +
                        "\n<dt>Status<dd><span role=\"status\">" +
                        std::string{name_of(payment->status)} + "</span>\n</dl>\n";
  if (is_payable(*payment)) {
    content += R"html(<form method="post">
<button name="choice" value="pay">Pay</button><button name="choice" value="decline">Decline</button>
</form>
)html";
  }
  return page(
      200, content + "<p>This is a sandbox: no money moves. <a href=\"/\">Latest payments</a>\n");
}

http::Response choose(Sandbox& sandbox, const http::Request& request) {
  const std::string merchant_uid{request.param("merchant_uid")};
  const http::Fields form = http::parse_form(request.body);
  // From a stale page it changes nothing, and the next page says how things stand.
  if (const Payment* const payment = find_payment(sandbox.books, merchant_uid);
      payment != nullptr && is_payable(*payment)) {
    attempt(sandbox, merchant_uid, {.succeeds = http::find_field(form, "choice") == "pay"});
    sandbox.books.orders[merchant_uid].dispatch(sandbox.courier, true);
  }
  return {.status = 303,
          .content_type = "text/plain",
          .headers = {{"Location", checkout_path(merchant_uid)}}};
}

}  // namespace

void add_checkout_routes(http::Router& router, Sandbox& sandbox) {
  const auto locked = [&sandbox](http::Response (*answer)(Sandbox&, const http::Request&)) {
    return [&sandbox, answer](const http::Request& request, const http::Responder& respond) {
      const std::scoped_lock lock{sandbox.books.mutex};
      respond(answer(sandbox, request));
    };
  };
  router.add("GET", "/", locked(list_page));
  router.add("GET", "/checkout/{merchant_uid}", locked(checkout_page));
  router.add("POST", "/checkout/{merchant_uid}", locked(choose));
}

}  // namespace holdfast::sandbox
