#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

namespace holdfast::store {

namespace pg {
class Connection;
}

class DatabaseError : public std::runtime_error {
 public:
  enum class Kind : std::uint8_t {
    unavailable,  // No usable answer. If a commit had been sent, it may have happened.
    conflict,     // Rolled back because of another transaction; worth running again.
    bad_data,     // Rolled back because of what was in it.
  };

  DatabaseError(Kind kind, const std::string& message) : runtime_error(message), kind_(kind) {}
  [[nodiscard]] Kind kind() const { return kind_; }

 private:
  Kind kind_;
};

constexpr auto names(DatabaseError::Kind /*unused*/) {
  return std::to_array<std::string_view>({"unavailable", "conflict", "bad_data"});
}

// A bounded pool of connections, made as they are needed. Safe from any thread. Every function of
// this library throws DatabaseError when it fails, and none waits for ever.
class Database {
 public:
  // Gives the connection back, or closes it if it is broken.
  struct Return {
    Database* database;
    void operator()(pg::Connection* connection) const noexcept;
  };
  using Lease = std::unique_ptr<pg::Connection, Return>;

  // Throws std::invalid_argument, which does not quote it, if the URL is malformed.
  explicit Database(std::string url, std::size_t connections = 1);
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  ~Database();

  Lease lease();

 private:
  struct Pool;
  std::unique_ptr<Pool> pool_;
};

}  // namespace holdfast::store
