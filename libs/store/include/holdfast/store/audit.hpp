#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace holdfast::store {

inline constexpr std::int64_t audit_examples = 20;

struct AuditResult {
  // Such as "capacity.oversold".
  std::string_view check;
  std::string_view promise;
  std::int64_t violations = 0;
  // At most `audit_examples` of them. Each names its rows, with users' text quoted as in JSON.
  std::vector<std::string> examples;
};

// Recomputes every promise from the rows, with none of the code that wrote them, and reports each
// check as it ends. It reads one snapshot and locks no row, so the services may be running.
// PostgreSQL does the work, and spills to disk what does not fit its `work_mem`.
void audit(const std::string& database_url,
           const std::function<void(const AuditResult&)>& on_result);

}  // namespace holdfast::store
