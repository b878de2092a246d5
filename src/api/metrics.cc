#include "api/metrics.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <list>
#include <mutex>

namespace cadastre::api {
namespace {

constexpr int kStatuses[] = {200, 204, 302, 304, 400, 401, 403, 404, 405, 406,
                             408, 409, 413, 415, 422, 429, 431, 503, 500};
constexpr double kBucketSeconds[] = {0.0001, 0.0005, 0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10};

// One route's counters: a count for each status, one for each bucket and for beyond, and the time.
constexpr size_t kFirstBucket = std::size(kStatuses);
constexpr size_t kNanoseconds = kFirstBucket + std::size(kBucketSeconds) + 1;
template <typename Counter>
using Row = std::array<Counter, kNanoseconds + 1>;
using Table = std::vector<Row<std::atomic<uint64_t>>>;

// A table outlives its thread, so that no count goes down.
struct Tables {
  std::mutex mutex;
  std::list<Table> of_threads;
};

Tables& tables() {
  static Tables all;
  return all;
}

Table& own_table() {
  thread_local Table* const table = [] {
    const std::lock_guard lock(tables().mutex);
    return &tables().of_threads.emplace_back(all_routes().size() + 1);
  }();
  return *table;
}

void add(std::atomic<uint64_t>& counter, uint64_t amount) {
  counter.store(counter.load(std::memory_order_relaxed) + amount, std::memory_order_relaxed);
}

std::vector<Row<uint64_t>> totals() {
  std::vector<Row<uint64_t>> rows(all_routes().size() + 1);
  const std::lock_guard lock(tables().mutex);
  for (const Table& table : tables().of_threads)
    for (size_t route = 0; route < rows.size(); ++route)
      for (size_t i = 0; i <= kNanoseconds; ++i)
        rows[route][i] += table[route][i].load(std::memory_order_relaxed);
  return rows;
}

// From the route table alone, so that no caller can add a label.
std::string labels_of(size_t index) {
  if (index == all_routes().size()) return R"(method="",route="none")";
  const Route& route = all_routes()[index];
  return fmt::format(R"(method="{}",route="{}")", name_of(route.method), route.pattern);
}

}  // namespace

void count_request(const Route* route, int status, std::chrono::nanoseconds duration) {
  Table& table = own_table();
  auto& row = route ? table[route - all_routes().data()] : table.back();
  add(row[std::find(kStatuses, std::end(kStatuses) - 1, status) - kStatuses], 1);
  const double seconds = std::chrono::duration<double>(duration).count();
  const auto holds = [&](double bound) { return seconds <= bound; };
  add(row[kFirstBucket + (std::ranges::find_if(kBucketSeconds, holds) - kBucketSeconds)], 1);
  add(row[kNanoseconds], duration.count());
}

void append_request_metrics(std::string& out) {
  std::string histogram =
      "# HELP cadastre_request_seconds Time from reading a request to having its answer.\n"
      "# TYPE cadastre_request_seconds histogram\n";
  out +=
      "# HELP cadastre_requests_total Requests answered.\n"
      "# TYPE cadastre_requests_total counter\n";
  const std::vector<Row<uint64_t>> rows = totals();
  for (size_t route = 0; route < rows.size(); ++route) {
    const Row<uint64_t>& row = rows[route];
    if (row == Row<uint64_t>{}) continue;
    const std::string labels = labels_of(route);
    for (size_t i = 0; i < kFirstBucket; ++i)
      if (row[i] > 0)
        out += fmt::format("cadastre_requests_total{{{},status=\"{}\"}} {}\n", labels, kStatuses[i],
                           row[i]);
    uint64_t count = 0;
    for (size_t i = 0; i <= std::size(kBucketSeconds); ++i) {
      count += row[kFirstBucket + i];
      histogram += fmt::format(
          "cadastre_request_seconds_bucket{{{},le=\"{}\"}} {}\n", labels,
          i < std::size(kBucketSeconds) ? fmt::to_string(kBucketSeconds[i]) : "+Inf", count);
    }
    histogram += fmt::format(
        "cadastre_request_seconds_sum{{{0}}} {1}\ncadastre_request_seconds_count{{{0}}} {2}\n",
        labels, static_cast<double>(row[kNanoseconds]) / 1e9, count);
  }
  out += histogram;
}

}  // namespace cadastre::api
