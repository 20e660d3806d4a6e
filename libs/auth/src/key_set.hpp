#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "holdfast/auth/authenticator.hpp"
#include "holdfast/base/periodic_job.hpp"
#include "holdfast/client/client.hpp"

#include "token.hpp"

namespace holdfast::auth {

// The keys at a JWKS URL, fetched in the background. While the URL fails, the last ones stay good.
class KeySet {
 public:
  enum class Finding { signed_by_it, not_signed_by_it, cannot_tell_yet };

  explicit KeySet(TokenConfig config);
  KeySet(const KeySet&) = delete;
  KeySet& operator=(const KeySet&) = delete;
  ~KeySet();

  // A key that is not known brings the next fetch forward.
  Finding examine(const Token& token);

 private:
  using Clock = std::chrono::steady_clock;

  struct Snapshot {
    std::vector<PublicKey> keys;
    Clock::time_point fetched_at;
  };

  std::shared_ptr<const Snapshot> snapshot();
  void fetch_if_due();

  TokenConfig config_;
  client::Client client_{{.timeout = std::chrono::seconds{5}, .reply_bytes = 1 << 20}};
  std::mutex mutex_;
  std::shared_ptr<const Snapshot> snapshot_;
  std::atomic<bool> key_missed_ = false;
  Clock::time_point pause_until_;
  base::PeriodicJob job_;
};

}  // namespace holdfast::auth
