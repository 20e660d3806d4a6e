#include "pg/connection.hpp"

#include <array>
#include <optional>

#include <libpq-fe.h>
#include <poll.h>

namespace holdfast::store::pg {
namespace {

using Kind = DatabaseError::Kind;

// Longer than any limit that the server applies, so this is reached only if the server is silent.
constexpr std::chrono::milliseconds longest_silence{12'000};

// A plan made for an empty table is kept as the table fills, so the planner is left no choice but
// the index. The time-outs keep a frozen process from holding its row locks.
constexpr auto serving_settings = R"sql(
  SELECT set_config(name, wanted, false)
    FROM (VALUES ('enable_seqscan', 'off'), ('enable_bitmapscan', 'off'), ('enable_sort', 'off'),
                 ('enable_hashjoin', 'off'), ('enable_mergejoin', 'off'), ('jit', 'off'),
                 ('enable_memoize', 'off'), ('max_parallel_workers_per_gather', '0'),
                 ('plan_cache_mode', 'force_generic_plan'),
                 ('default_transaction_isolation', 'read committed'),
                 ('statement_timeout', '8s'), ('idle_in_transaction_session_timeout', '3s'),
                 ('transaction_timeout', '10s'), ('tcp_user_timeout', '10s')) AS s (name, wanted)
   WHERE current_setting(name, true) IS NOT NULL)sql";

// A reply promises that the commit is durable, whatever the server's default is.
constexpr auto keep_commits_durable = R"sql(
  SELECT set_config('synchronous_commit', 'on', false)
   WHERE current_setting('synchronous_commit') = 'off')sql";

std::string first_line(std::string_view text) {
  return std::string(text.substr(0, text.find('\n')));
}

// The primary message only: the detail may quote whole rows.
DatabaseError error_of(const PGresult* result) {
  const char* code = PQresultErrorField(result, PG_DIAG_SQLSTATE);
  const char* message = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
  const std::string_view state = code != nullptr ? code : "";
  Kind kind = Kind::unavailable;
  if (state == "23505" || state == "40001" || state == "40P01") {
    kind = Kind::conflict;
  } else if (state.starts_with("22") || state.starts_with("23") || state.starts_with("54")) {
    kind = Kind::bad_data;
  }
  return {kind,
          "PostgreSQL: " + first_line(message != nullptr ? message : PQresultErrorMessage(result))};
}

}  // namespace

void check_url(const std::string& url) {
  PQconninfoOption* options = PQconninfoParse(url.c_str(), nullptr);
  if (options == nullptr) throw std::invalid_argument("is not a PostgreSQL URL");
  PQconninfoFree(options);
}

void Connection::Close::operator()(pg_conn* connection) const noexcept {
  PQfinish(connection);
}

void Connection::Clear::operator()(pg_result* result) const noexcept {
  PQclear(result);
}

Connection::Connection(const std::string& url, Use use) : use_(use) {
  // The URL overrides what comes before it.
  const auto keys = std::to_array<const char*>(
      {"connect_timeout", "application_name", "dbname", "client_encoding", nullptr});
  const auto values = std::to_array<const char*>({"3", "holdfast", url.c_str(), "UTF8", nullptr});
  connection_.reset(PQconnectdbParams(keys.data(), values.data(), 1));
  check(static_cast<int>(PQstatus(connection_.get()) == CONNECTION_OK));
  PQsetNoticeProcessor(connection_.get(), [](void* /*unused*/, const char* /*notice*/) {}, nullptr);
  check(static_cast<int>(PQsetnonblocking(connection_.get(), 1) == 0));
  check(PQenterPipelineMode(connection_.get()));
  if (use == Use::serving) queue(serving_settings);
  run(keep_commits_durable);
}

const std::string& Connection::prepared(const char* sql, const Parameters& parameters) {
  const auto [entry, is_new] = statement_names_.try_emplace(sql);
  if (is_new) {
    entry->second = "s" + std::to_string(++statements_named_);
    const auto types =
        parameters | std::views::transform(&Parameter::oid) | std::ranges::to<std::vector>();
    check(PQsendPrepare(connection_.get(), entry->second.c_str(), sql,
                        static_cast<int>(types.size()), types.data()));
    pending_.push_back({.prepares = sql});
  }
  return entry->second;
}

void Connection::queue(const char* sql, const Parameters& parameters, OnRow on_row) {
  if (broken_) give_up("the connection is lost");
  std::vector<const char*> values;
  std::vector<int> lengths;
  for (const Parameter& parameter : parameters) {
    values.push_back(parameter.is_null ? nullptr : parameter.bytes.data());
    lengths.push_back(static_cast<int>(parameter.bytes.size()));
  }
  constexpr int binary = 1;
  const std::vector<int> formats(parameters.size(), binary);
  check(PQsendQueryPrepared(connection_.get(), prepared(sql, parameters).c_str(),
                            static_cast<int>(values.size()), values.data(), lengths.data(),
                            formats.data(), binary));
  pending_.push_back({.on_row = std::move(on_row)});
}

void Connection::sync(const std::function<void()>& meanwhile) {
  // Until the last result is read, an exception leaves the pipeline out of step.
  broken_ = true;
  check(PQpipelineSync(connection_.get()));
  if (meanwhile) meanwhile();
  std::optional<DatabaseError> error;
  for (; !pending_.empty(); pending_.pop_front()) {
    const Pending& pending = pending_.front();
    const Result result = next_result();
    const ExecStatusType status = PQresultStatus(result.get());
    if (status == PGRES_TUPLES_OK || status == PGRES_COMMAND_OK) {
      const int rows = pending.on_row ? PQntuples(result.get()) : 0;
      for (int row = 0; row < rows; ++row) pending.on_row({result.get(), row});
    } else {
      statement_names_.erase(pending.prepares);
      if (!error) error = error_of(result.get());
      if (error->kind() == Kind::unavailable) throw DatabaseError(*error);
    }
    // Each message's results end with a null.
    next_result();
  }
  check(static_cast<int>(PQresultStatus(next_result().get()) == PGRES_PIPELINE_SYNC));
  broken_ = false;
  if (error) throw DatabaseError(*error);
}

void Connection::run_script(const char* sql) {
  check(PQexitPipelineMode(connection_.get()));
  const Result result(PQexec(connection_.get(), sql));
  check(PQenterPipelineMode(connection_.get()));
  if (PQresultStatus(result.get()) == PGRES_FATAL_ERROR) throw error_of(result.get());
}

bool Connection::reset() noexcept {
  if (broken_ || !pending_.empty()) return false;
  try {
    if (PQtransactionStatus(connection_.get()) != PQTRANS_IDLE) run("ROLLBACK");
    return true;
  } catch (const std::exception&) {
    return false;
  }
}

bool Connection::is_closed() {
  // An idle connection is sent nothing but a goodbye.
  pollfd socket{.fd = PQsocket(connection_.get()), .events = POLLIN};
  return broken_ || poll(&socket, 1, 0) != 0;
}

Connection::Result Connection::next_result() {
  while (PQisBusy(connection_.get()) != 0) wait_for_socket();
  return Result(PQgetResult(connection_.get()));
}

void Connection::wait_for_socket() {
  const int unsent = PQflush(connection_.get());
  check(static_cast<int>(unsent >= 0));
  // Sending may have taken in the answer.
  if (PQisBusy(connection_.get()) == 0) return;
  pollfd socket{.fd = PQsocket(connection_.get()), .events = POLLIN};
  if (unsent > 0) socket.events = POLLIN | POLLOUT;
  const int ready =
      poll(&socket, 1, use_ == Use::serving ? static_cast<int>(longest_silence.count()) : -1);
  if (ready == 0) give_up("no answer in time");
  check(PQconsumeInput(connection_.get()));
}

void Connection::check(int succeeded) {
  if (succeeded == 0) give_up(first_line(PQerrorMessage(connection_.get())));
}

void Connection::give_up(const std::string& why) {
  broken_ = true;
  throw DatabaseError(Kind::unavailable, "PostgreSQL: " + why);
}

}  // namespace holdfast::store::pg
