#include "http/request_reader.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <random>

#include "expect_result.h"

namespace cadastre::http {
namespace {

// Gives "TARGET COLOR BODY" for each request in `bytes`, which arrive in pieces of random sizes.
Result<std::vector<std::string>> read_all(std::string_view bytes, size_t largest_piece,
                                          const ServerSettings& settings) {
  std::mt19937 random(bytes.size());
  Budget budget{settings.max_buffered_bytes};
  RequestReader reader(settings, budget);
  std::vector<std::string> requests;
  while (true) {
    const Result<RequestReader::Progress> progress = reader.parse();
    if (!progress) return progress.error();
    if (*progress == RequestReader::Progress::kComplete) {
      Request request;
      reader.describe(request);
      requests.push_back(
          fmt::format("{} {} {}", request.target, request.header("Color"), request.body));
      reader.next();
    } else if (bytes.empty()) {
      EXPECT_EQ(budget.used(), 0) << "a large buffer was kept";
      return requests;
    } else {
      const std::span<char> room = must(reader.prepare());
      const size_t count =
          bytes.copy(room.data(), std::min<size_t>(room.size(), 1 + random() % largest_piece));
      reader.commit(count);
      bytes.remove_prefix(count);
    }
  }
}

TEST(RequestReader, GivesTheSameRequestsHoweverTheBytesAreCut) {
  std::mt19937 random(1);
  std::string bytes;
  std::vector<std::string> expected;
  for (int i = 0; i < 60; ++i) {
    std::string body(random() % (i % 20 < 2 ? 30'000 : 50), ' ');
    for (char& byte : body) byte = "0a\r\n"[random() % 4];
    expected.push_back(fmt::format("/{0} c{0} {1}", i, body));
    bytes += fmt::format("POST /{0} HTTP/1.1\r\nColor: c{0}\r\n", i);
    if (i % 2 == 0) {
      bytes += fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body);
      continue;
    }
    bytes += "Transfer-Encoding: chunked\r\n\r\n";
    for (std::string_view rest = body; !rest.empty();) {
      const std::string_view chunk = rest.substr(0, 1 + random() % 300);
      bytes += fmt::format("{:x}\r\n{}\r\n", chunk.size(), chunk);
      rest.remove_prefix(chunk.size());
    }
    bytes += i % 3 == 0 ? "0\r\nTrailer: t\r\n\r\n" : "0\r\n\r\n";
  }
  for (const size_t largest_piece : {1, 2, 3, 7, 50, 1000, 100'000})
    EXPECT_TRUE(must(read_all(bytes, largest_piece, {})) == expected) << largest_piece;
}

TEST(RequestReader, LimitsAreExactHoweverTheBytesAreCut) {
  const std::string head = "POST /a HTTP/1.1\r\nColor: red\r\nContent-Length: 4\r\n\r\n";
  for (size_t largest_piece = 1; largest_piece < 200; ++largest_piece) {
    const auto read = [&](size_t max_header_bytes, size_t max_body_bytes) {
      return read_all(head + "body", largest_piece,
                      {.max_body_bytes = max_body_bytes, .max_header_bytes = max_header_bytes});
    };
    EXPECT_EQ(must(read(head.size(), 4)), std::vector<std::string>{"/a red body"});
    EXPECT_TRUE(fails_with(read(head.size() - 1, 4), ErrorCode::kHeadersTooLarge));
    EXPECT_TRUE(fails_with(read(head.size(), 3), ErrorCode::kTooLarge));
  }
}

}  // namespace
}  // namespace cadastre::http
