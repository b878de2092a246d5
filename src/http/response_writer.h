#pragma once

#include <chrono>
#include <random>
#include <string>
#include <string_view>

#include "http/exchange.h"
#include "http/request_reader.h"
#include "http/transport.h"

namespace cadastre::http {

// Turns responses into bytes, for the connections of one event loop. It does no I/O.
class ResponseWriter {
 public:
  ResponseWriter();

  void set_date(std::chrono::system_clock::time_point now);
  // The pieces point into `storage` and `response`. A small response is all in the first.
  Pieces write(const Response& response, const Framing& framing, std::string& storage);

 private:
  char* write_request_id(char* out);

  std::string date_line_;
  // Request ids need only be distinct, not secret.
  std::mt19937_64 random_;
};

// Makes `response` an empty 200 again, and gives back its buffers if they have grown large.
void reset(Response& response);

}  // namespace cadastre::http
