#include "holdfast/service/api.hpp"

namespace holdfast::service {
namespace {

bool allows(const Access& who, const auth::Principal& principal) {
  if (principal.is_key()) return principal.has_scope(*who.scope);
  return principal.role == auth::Role::host ? who.host : who.customer;
}

[[noreturn]] void unauthenticated(std::string_view detail) {
  throw http::ProblemError(
      {.status = 401, .code = "unauthenticated", .detail = std::string(detail)});
}

}  // namespace

void Api::add(std::string method, std::string pattern, Access who, Handler handler) {
  router_.add(std::move(method), std::move(pattern),
              [this, who, handler = std::move(handler)](const http::Request& request,
                                                        const http::Responder& responder) {
                const Call call(*backend_, responder, admit(request, who));
                if (is_open_) {
                  call.guard([&] { handler(call); });
                } else {
                  call.answer(refuse(Code::unavailable, "the service is waiting for its database"));
                }
              });
}

auth::Principal Api::admit(const http::Request& request, const Access& who) const {
  if (!who.scope) return {};
  auto principal = authenticator_.authenticate(request.header("authorization"));
  if (!principal) {
    const auth::Rejection& rejection = principal.error();
    if (rejection.try_again) wire::raise(refuse(Code::unavailable, std::string(rejection.detail)));
    unauthenticated(rejection.detail);
  }
  if (!allows(who, *principal)) {
    wire::raise(refuse(Code::forbidden, principal->is_key()
                                            ? "this API key's scope does not allow this"
                                            : "a token of this role may not do this"));
  }
  return std::move(*principal);
}

}  // namespace holdfast::service
