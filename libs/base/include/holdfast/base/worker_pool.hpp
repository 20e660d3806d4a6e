#pragma once

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace holdfast::base {

// Threads for work that blocks. Urgent tasks start first, and background tasks never hold all the
// threads, so a backlog of them does not delay an urgent one.
class WorkerPool {
 public:
  enum class Lane : std::uint8_t { urgent, background };
  using Task = std::move_only_function<void()>;

  struct Options {
    std::string name;
    std::size_t threads = 8;
    // How many of the threads may run background tasks at once.
    std::size_t background_threads = 4;
    // Waiting tasks, in each lane.
    std::size_t queue_limit = 1024;
  };

  explicit WorkerPool(Options options);
  WorkerPool(const WorkerPool&) = delete;
  WorkerPool& operator=(const WorkerPool&) = delete;
  ~WorkerPool();

  // False, and the task is dropped, when the lane is full or the pool has been stopped.
  // What a task throws is logged.
  [[nodiscard]] bool try_post(Lane lane, Task task);

  // Takes no more tasks, and returns when those already taken have run.
  void stop();

 private:
  void work();
  [[nodiscard]] bool may_start_background() const;

  Options options_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Task> urgent_;
  std::deque<Task> background_;
  std::size_t running_ = 0;
  std::size_t running_background_ = 0;
  bool stopping_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace holdfast::base
