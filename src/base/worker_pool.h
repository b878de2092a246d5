#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

namespace cadastre {

// Runs jobs on up to `threads` threads, which start as they are needed. Safe to call from any
// thread. Destruction finishes the jobs that are waiting.
class WorkerPool {
 public:
  WorkerPool(size_t threads, size_t most_waiting);
  ~WorkerPool();

  // False if too many jobs are waiting already. A job must not throw.
  [[nodiscard]] bool submit(std::function<void()> job);

  // Gives what the job returns or throws. If too many are waiting, it runs on the calling thread.
  template <typename Job>
  auto start(Job job) {
    const auto task = std::make_shared<std::packaged_task<decltype(job())()>>(std::move(job));
    auto result = task->get_future();
    if (!submit([task] { (*task)(); })) (*task)();
    return result;
  }

 private:
  void work();

  const size_t most_threads_;
  const size_t most_waiting_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<std::function<void()>> waiting_;
  size_t idle_ = 0;
  bool stopping_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace cadastre
