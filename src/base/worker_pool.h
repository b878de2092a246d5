#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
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
