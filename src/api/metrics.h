#pragma once

#include <chrono>
#include <string>

#include "api/route.h"

// The process's request counters. Each thread has its own, so counting shares no cache line.
namespace cadastre::api {

// `route` is null for a request that matched none.
void count_request(const Route* route, int status, std::chrono::nanoseconds duration);

// In Prometheus's text format.
void append_request_metrics(std::string& out);

}  // namespace cadastre::api
