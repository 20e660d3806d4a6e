#include "holdfast/base/worker_pool.hpp"

#include <algorithm>
#include <exception>
#include <stdexcept>
#include <utility>

#include "holdfast/base/log.hpp"
#include "holdfast/base/process.hpp"

namespace holdfast::base {
namespace {

// By value, so that what the task holds is released here, with no lock held.
void run(WorkerPool::Task task, std::string_view pool) {
  try {
    task();
  } catch (const std::exception& error) {
    log::error("a task failed", {{"pool", pool}, {"error", error.what()}});
  }
}

}  // namespace

WorkerPool::WorkerPool(Options options) : options_(std::move(options)) {
  if (options_.threads == 0 || options_.background_threads == 0) {
    throw std::invalid_argument{"each lane of a worker pool needs a thread"};
  }
}

WorkerPool::~WorkerPool() {
  stop();
}

bool WorkerPool::try_post(Lane lane, Task task) {
  {
    const std::scoped_lock lock{mutex_};
    auto& queue = lane == Lane::urgent ? urgent_ : background_;
    if (stopping_ || queue.size() >= options_.queue_limit) return false;
    queue.push_back(std::move(task));
    // Threads start as they are needed, since each costs memory and most pools are mostly idle.
    if (threads_.size() <
        std::min(options_.threads, running_ + urgent_.size() + background_.size())) {
      threads_.emplace_back([this] { work(); });
    }
  }
  changed_.notify_one();
  return true;
}

void WorkerPool::stop() {
  {
    const std::scoped_lock lock{mutex_};
    stopping_ = true;
  }
  changed_.notify_all();
  threads_.clear();
}

bool WorkerPool::may_start_background() const {
  return !background_.empty() && running_background_ < options_.background_threads;
}

void WorkerPool::work() {
  name_this_thread(options_.name);
  std::unique_lock lock{mutex_};
  while (true) {
    changed_.wait(lock, [this] { return stopping_ || !urgent_.empty() || may_start_background(); });
    const bool background = urgent_.empty();
    // Any background task that is left falls to the threads that are running one.
    if (background && !may_start_background()) return;

    auto& queue = background ? background_ : urgent_;
    Task task = std::move(queue.front());
    queue.pop_front();
    ++running_;
    if (background) ++running_background_;
    if (may_start_background()) changed_.notify_one();
    lock.unlock();
    run(std::move(task), options_.name);
    lock.lock();
    --running_;
    if (background) --running_background_;
  }
}

}  // namespace holdfast::base
