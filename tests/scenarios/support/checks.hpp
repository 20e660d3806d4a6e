#pragma once

#include <functional>
#include <source_location>
#include <string>
#include <vector>

#include "caller.hpp"
#include "json.hpp"

namespace holdfast::scenarios {

using Here = std::source_location;

/// Patterns name only the members that matter: see Json::matches.
void expect(const Json& value, const Json& pattern, Here here = Here::current());
/// `outcome` is a status, or a problem's code, whose status and form are checked too.
void expect(const Reply& reply, const std::string& outcome, Here here = Here::current());
void expect_invalid(const Reply& reply, const std::string& field, Here here = Here::current());

/// Polls until the value matches. Throws if it never does, because all that follows would fail.
void await(const std::function<Json()>& value, const Json& pattern, Here here = Here::current());

/// Makes the calls 0 to `count` - 1 in parallel, up to 100 at a time.
std::vector<Reply> at_once(int count, const std::function<Reply(int)>& call);
std::vector<Reply> at_once(const std::vector<std::function<Reply()>>& calls);
/// How often each outcome came: {"201": 1, "sold_out": 49}.
Json tally(const std::vector<Reply>& replies);
/// The body of the first 2xx reply.
Json winner(const std::vector<Reply>& replies);

using Names = std::vector<std::string>;
inline const Names providers{"stripe", "portone", "iamport"};

/// Runs the scenario for all names side by side, so that their waits overlap.
void for_each(const Names& names, const std::function<void(const std::string&)>& scenario);

}  // namespace holdfast::scenarios
