#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "holdfast/store/database.hpp"

#include "pg/columns.hpp"

struct pg_conn;

namespace holdfast::store::pg {

// Throws std::invalid_argument unless libpq can read it.
void check_url(const std::string& url);

// A libpq connection in pipeline mode: statements are queued, and one `sync` runs them all in a
// single round trip. For one thread at a time. Failures throw DatabaseError.
class Connection {
 public:
  enum class Use : std::uint8_t {
    serving,      // Every statement is short, and goes by index.
    maintenance,  // No time limit, and the planner's own choices.
  };
  using OnRow = std::function<void(Row)>;

  Connection(const std::string& url, Use use);

  // The statement is prepared at its first use. `sql` must be a constant: it is known by its
  // address. `on_row` runs during `sync`.
  void queue(const char* sql, const Parameters& parameters = {}, OnRow on_row = {});
  [[nodiscard]] bool has_queued() const { return !pending_.empty(); }
  // After an error the remaining statements are skipped. `meanwhile` runs while the server works.
  void sync(const std::function<void()>& meanwhile = {});

  void run(const char* sql, const Parameters& parameters = {}, OnRow on_row = {}) {
    queue(sql, parameters, std::move(on_row));
    sync();
  }

  template <typename T>
  std::vector<T> rows(const char* sql, const Parameters& parameters = {}) {
    std::vector<T> all;
    run(sql, parameters, [&](Row row) { all.push_back(row.next<T>()); });
    return all;
  }

  template <typename T>
  T value(const char* sql, const Parameters& parameters = {}) {
    return rows<T>(sql, parameters).at(0);
  }

  // Several statements in one text, with nothing queued.
  void run_script(const char* sql);

  // Rolls back what is open. False if the connection cannot be used again.
  bool reset() noexcept;
  // Whether the server has closed it, as far as can be told without a round trip.
  [[nodiscard]] bool is_closed();

 private:
  struct Close {
    void operator()(pg_conn* connection) const noexcept;
  };
  struct Clear {
    void operator()(pg_result* result) const noexcept;
  };
  using Result = std::unique_ptr<pg_result, Clear>;

  // What one queued message is waiting for.
  struct Pending {
    // Set if it prepares this statement.
    const char* prepares = nullptr;
    OnRow on_row;
  };

  const std::string& prepared(const char* sql, const Parameters& parameters);
  Result next_result();
  void wait_for_socket();
  void check(int succeeded);
  [[noreturn]] void give_up(const std::string& why);

  std::unique_ptr<pg_conn, Close> connection_;
  Use use_;
  std::map<const char*, std::string> statement_names_;
  std::int64_t statements_named_ = 0;
  std::deque<Pending> pending_;
  bool broken_ = false;
};

}  // namespace holdfast::store::pg
