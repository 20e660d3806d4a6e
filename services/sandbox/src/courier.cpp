#include "courier.hpp"

#include <algorithm>
#include <utility>

namespace holdfast::sandbox {
namespace {

// Each waits for a commit, so this many make batches at the service worth having.
constexpr int senders = 64;
constexpr std::size_t queue_limit = 1'000'000;
constexpr std::chrono::milliseconds longest_pause{2000};

}  // namespace

Courier::Courier(std::vector<std::string> service_urls) : service_urls_(std::move(service_urls)) {
  for (int sender = 0; sender < senders; ++sender) {
    threads_.emplace_back([this](const std::stop_token& stop) { work(stop); });
  }
}

Courier::~Courier() {
  for (std::jthread& thread : threads_) thread.request_stop();
  client_.cancel();
}

void Courier::send(std::shared_ptr<Parcel> parcel) {
  if (service_urls_.empty()) return;
  const std::scoped_lock lock{mutex_};
  if (due_.size() >= queue_limit) {
    complaints_.write(log::Level::warn, "too many webhooks are waiting; dropped one");
    return;
  }
  parcel->under_way = true;
  due_.emplace(Clock::now(), Errand{.parcel = std::move(parcel)});
  changed_.notify_one();
}

bool Courier::send_once(Parcels parcels, std::function<void(const std::vector<int>&)> done) {
  return runs_.try_post(
      base::WorkerPool::Lane::urgent, [this, parcels = std::move(parcels), done = std::move(done)] {
        std::vector<int> statuses;
        for (const auto& parcel : parcels) {
          const std::size_t turn = turn_++;
          int status = 0;
          for (std::size_t tried = 0; status == 0 && tried < service_urls_.size(); ++tried) {
            status = post(parcel->webhook, turn + tried);
          }
          statuses.push_back(status);
        }
        done(statuses);
      });
}

int Courier::post(const Webhook& webhook, std::size_t turn) {
  const std::string url = service_urls_[turn % service_urls_.size()] + "/v1/webhooks/" +
                          std::string{name_of(webhook.provider)};
  const client::Result reply = client_.send({.method = "POST",
                                             .url = url,
                                             .headers = webhook.headers(webhook.body),
                                             .body = webhook.body});
  const int status = reply ? reply->status : 0;
  if (status / 100 != 2) {
    complaints_.write(log::Level::warn, "a webhook was not taken",
                      {{"url", url}, {"status", status}});
  }
  return status;
}

void Courier::work(const std::stop_token& stop) {
  std::unique_lock lock{mutex_};
  while (!stop.stop_requested()) {
    if (!changed_.wait(lock, stop, [this] { return !due_.empty(); })) return;
    if (const auto next = due_.begin()->first; next > Clock::now()) {
      changed_.wait_until(lock, stop, next,
                          [&] { return !due_.empty() && due_.begin()->first < next; });
      continue;
    }
    Errand errand = std::move(due_.extract(due_.begin()).mapped());
    // Whoever takes an errand leaves another thread watching the rest.
    if (!due_.empty()) changed_.notify_one();
    lock.unlock();
    const bool taken = post(errand.parcel->webhook, turn_++) / 100 == 2;
    lock.lock();
    if (taken) {
      errand.parcel->under_way = false;
    } else {
      errand.pause = std::min(errand.pause * 2, longest_pause);
      const auto again = Clock::now() + errand.pause;
      due_.emplace(again, std::move(errand));
    }
  }
}

}  // namespace holdfast::sandbox
