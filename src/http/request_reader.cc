#include "http/request_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/beast/http/basic_parser.hpp>
#include <cstring>
#include <functional>
#include <limits>
#include <optional>

#include "base/text.h"

namespace cadastre::http {
namespace {

namespace beast = boost::beast::http;
using boost::beast::error_code;
using Text = boost::beast::string_view;

// Past this many headers, the lists of them are given back after the request.
constexpr size_t kUsualHeaders = 64;
// Noting a header takes many times the bytes of the shortest one.
constexpr size_t kMostHeaders = 256;

// A place in the input, which may move while a request arrives.
struct Slice {
  size_t offset = 0;
  size_t size = 0;

  size_t end() const { return offset + size; }
};

using Fields = std::vector<std::pair<Slice, Slice>>;

Method method_of(beast::verb verb) {
  switch (verb) {
    case beast::verb::get:
    case beast::verb::head:
      return Method::kGet;
    case beast::verb::post:
      return Method::kPost;
    case beast::verb::put:
      return Method::kPut;
    case beast::verb::delete_:
      return Method::kDelete;
    default:
      return Method::kOther;
  }
}

// One request. Beast checks the syntax; this notes where the parts lie, and joins a chunked body.
class Message final : public beast::basic_parser<true> {
 public:
  Message(InputBuffer& input, Fields& fields) : input_(input), fields_(fields) {}

  beast::verb verb = beast::verb::unknown;
  bool http_1_0 = false;
  bool expects_continue = false;
  Slice target;
  Slice body;
  size_t parsed = 0;

 private:
  Slice slice_of(Text text) const {
    return text.empty() ? Slice{}
                        : Slice{static_cast<size_t>(text.data() - input_.data()), text.size()};
  }

  // Beast joins a header that is folded over several lines in a buffer of its own.
  bool is_folded(Text value) const {
    const std::less<const char*> before;
    return !value.empty() && (before(value.data(), input_.data()) ||
                              before(input_.data() + input_.size(), value.data()));
  }

  void on_request_impl(beast::verb method, Text, Text path, int version, error_code&) override {
    verb = method;
    target = slice_of(path);
    http_1_0 = version == 10;
  }

  void on_field_impl(beast::field field, Text name, Text value, error_code& error) override {
    if (is_header_done()) return;  // A trailer must not pass for a header.
    if (fields_.size() == kMostHeaders) {
      error = beast::error::buffer_overflow;
    } else if (is_folded(value)) {
      error = beast::error::bad_obs_fold;
    } else if (field == beast::field::transfer_encoding &&
               !equals_ignoring_case(value, "chunked")) {
      error = beast::error::bad_transfer_encoding;
    } else {
      if (field == beast::field::expect)
        expects_continue = !http_1_0 && equals_ignoring_case(value, "100-continue");
      fields_.emplace_back(slice_of(name), slice_of(value));
    }
  }

  size_t on_body_impl(Text bytes, error_code&) override {
    char* end = input_.data() + body.end();
    if (end != bytes.data()) std::memmove(end, bytes.data(), bytes.size());
    body.size += bytes.size();
    return bytes.size();
  }

  size_t on_chunk_body_impl(uint64_t, Text bytes, error_code& error) override {
    return on_body_impl(bytes, error);
  }

  void on_response_impl(int, Text, int, error_code&) override {}
  void on_header_impl(error_code&) override {}
  void on_body_init_impl(const boost::optional<uint64_t>&, error_code&) override {}
  void on_chunk_header_impl(uint64_t, Text, error_code&) override {}
  void on_finish_impl(error_code&) override {}

  InputBuffer& input_;
  Fields& fields_;
};

Error headers_too_large(const ServerSettings& settings) {
  return {ErrorCode::kHeadersTooLarge,
          fmt::format("The request's URL and headers are longer than the limit of {} bytes. "
                      "Shorten them, or start the server with a larger --max-header-bytes.",
                      settings.max_header_bytes)};
}

Error explain(const error_code& error, const ServerSettings& settings) {
  if (error == beast::error::header_limit) return headers_too_large(settings);
  if (error == beast::error::buffer_overflow)
    return {ErrorCode::kHeadersTooLarge,
            fmt::format("The request has more headers than the limit of {}. Send fewer.",
                        kMostHeaders)};
  if (error == beast::error::body_limit)
    return {ErrorCode::kTooLarge,
            fmt::format("The request body is larger than the limit of {} bytes. "
                        "Send less, or start the server with a larger --max-body-bytes.",
                        settings.max_body_bytes)};
  const char* hint =
      error == beast::error::bad_version
          ? " The first line must end in HTTP/1.1 and CRLF; write a space in a URL as %20."
          : "";
  return {ErrorCode::kBadInput,
          fmt::format("The request is not valid HTTP/1.1: {}.{}", error.message(), hint)};
}

}  // namespace

class RequestReader::Parser {
 public:
  Parser(const ServerSettings& settings, InputBuffer& input) : settings(settings) { reset(input); }

  void reset(InputBuffer& input) {
    fields.clear();
    if (fields.capacity() > kUsualHeaders) fields.shrink_to_fit();
    message.emplace(input, fields);
    message->body_limit(settings.max_body_bytes);
    message->header_limit(
        std::min<size_t>(settings.max_header_bytes, std::numeric_limits<uint32_t>::max()));
  }

  const ServerSettings& settings;
  Fields fields;
  std::optional<Message> message;
};

RequestReader::RequestReader(const ServerSettings& settings, Budget& budget)
    : input_(budget), parser_(std::make_unique<Parser>(settings, input_)) {}

RequestReader::~RequestReader() = default;

Result<std::span<char>> RequestReader::prepare() {
  Message& message = *parser_->message;
  size_t expected_size = 0;
  if (message.is_header_done()) {
    // The framing of the chunks so far is of no more use.
    input_.erase(message.body.end(), message.parsed - message.body.end());
    message.parsed = message.body.end();
    const ServerSettings& settings = parser_->settings;
    expected_size = message.body.offset + message.content_length().value_or(
                                              settings.max_body_bytes + settings.max_header_bytes);
  }
  const std::span<char> room = input_.prepare(expected_size);
  if (room.empty())
    return Error{ErrorCode::kUnavailable,
                 fmt::format("The large requests under way fill the limit of {} bytes. "
                             "Try again, or start the server with a larger --max-buffered-bytes.",
                             parser_->settings.max_buffered_bytes)};
  return room;
}

Result<RequestReader::Progress> RequestReader::parse() {
  Message& message = *parser_->message;
  const ServerSettings& settings = parser_->settings;
  // Some clients send a line break after a body.
  while (!message.got_some() && !empty() && (*input_.data() == '\r' || *input_.data() == '\n'))
    input_.consume(1);

  error_code error;
  while (!error && !message.is_done() && message.parsed < input_.size()) {
    const bool in_header = !message.is_header_done();
    message.parsed +=
        message.put({input_.data() + message.parsed, input_.size() - message.parsed}, error);
    if (error && error != beast::error::need_more) return explain(error, settings);
    if (in_header) message.body.offset = message.parsed;
  }
  // Beast limits only what it is given at once, and neither chunk headers nor trailers.
  if (message.body.offset > settings.max_header_bytes) return headers_too_large(settings);
  if (message.is_done()) return Progress::kComplete;
  const size_t unfinished = input_.size() - (message.is_header_done() ? message.parsed : 0);
  if (unfinished > settings.max_header_bytes) return headers_too_large(settings);

  if (message.is_header_done() && std::exchange(message.expects_continue, false))
    return Progress::kNeedsContinue;
  return Progress::kNeedsBytes;
}

Framing RequestReader::describe(Request& request) const {
  constexpr std::string_view kRequestId = "X-Request-ID";
  const Message& message = *parser_->message;
  const auto text_of = [this](Slice slice) {
    return std::string_view(input_.data() + slice.offset, slice.size);
  };
  request.method = method_of(message.verb);
  request.target = text_of(message.target);
  request.body = text_of(message.body);
  request.headers.clear();
  if (request.headers.capacity() > kUsualHeaders) request.headers.shrink_to_fit();

  Framing framing{.head_only = message.verb == beast::verb::head,
                  .http_1_0 = message.http_1_0,
                  .keep_alive = message.is_done() && message.keep_alive()};
  int request_ids = 0;
  for (const auto& [name, value] : parser_->fields) {
    request.headers.emplace_back(text_of(name), text_of(value));
    if (name.size == kRequestId.size() && equals_ignoring_case(text_of(name), kRequestId))
      framing.request_id = ++request_ids == 1 ? text_of(value) : std::string_view();
  }
  return framing;
}

void RequestReader::next() {
  input_.consume(parser_->message->parsed);
  parser_->reset(input_);
}

}  // namespace cadastre::http
