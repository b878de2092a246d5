#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <thread>

#include "base/worker_pool.h"
#include "registry/draft.h"
#include "registry/live_state.h"
#include "store/store.h"

namespace cadastre::registry {

struct Write {
  std::string registry;
  Analyzer analyzer;
  // Set by the one request that makes a registry; for the others it must exist.
  bool creates_registry = false;
  // Gives the answer. It is called more than once, on different threads, and the last call counts.
  std::function<Result<std::string>(Draft&)> decide;
  // Called once, on any thread; on success only when the changes are durable and visible. It is
  // destroyed soon after, together with the others of its commit.
  std::function<void(Result<std::string>)> done;
};

// Takes every write of a server in order, each seeing those before it, and commits all that are
// waiting together. Safe to call from any thread.
class Writer {
 public:
  Writer(Store& store, LiveState& state, WorkerPool& workers);
  // Finishes the writes that are waiting.
  ~Writer();

  // Rehearses the decision on the calling thread, which may take long; that settles a request that
  // fails or changes nothing, and leaves little for the writer's own thread to do.
  void submit(Write write);

 private:
  struct Job;
  using JobPtr = std::shared_ptr<Job>;

  void rehearse(const JobPtr& job);
  void run();
  void commit(const std::deque<JobPtr>& batch);
  void finish(const std::deque<JobPtr>& batch, const Result<void>& committed);

  Store& store_;
  LiveState& state_;
  WorkerPool& workers_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<JobPtr> waiting_;
  // How many waiting writes wake the thread.
  size_t awaited_ = 1;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace cadastre::registry
