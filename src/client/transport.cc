#include "client/transport.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <random>
#include <thread>

#include "base/json.h"
#include "base/text.h"
#include "base/try.h"

namespace cadastre::client {
namespace {

constexpr size_t kMaxIdleConnections = 32;

using Outcome = Attempt::Outcome;

bool turned_away(long status) { return status == 408 || status == 429; }

bool passing_fault(long status) {
  return turned_away(status) || status == 500 || (status >= 502 && status <= 504);
}

bool may_have_acted(const Attempt& attempt) {
  return attempt.outcome == Outcome::kBroken ||
         (attempt.outcome == Outcome::kAnswered && !turned_away(attempt.status));
}

// A body that is not a registry's error is left out: a proxy's page may repeat the credentials.
Error error_in(const Attempt& answer, const Node& node) {
  if (const Result<Json> body = parse_json(answer.text)) {
    const Json* code = body->find("error_code");
    const Json* message = body->find("message");
    if (code && code->to_integer() && message && message->is_string())
      return {static_cast<ErrorCode>(*code->to_integer()), message->as_string()};
  }
  return {static_cast<ErrorCode>(answer.status),
          fmt::format("{} answered with HTTP status {}.", node.url, answer.status)};
}

}  // namespace

Transport::Transport(ClientSettings settings, std::vector<Node> nodes)
    : settings_(std::move(settings)), nodes_(std::move(nodes)) {}

Result<std::string> Transport::send(const Call& call) {
  std::optional<Error> last_answer;
  std::string silences;
  bool worth_repeating = true;
  for (int round = 0; worth_repeating && round <= std::max(settings_.retries, 0); ++round) {
    if (round > 0) wait_before(round);
    const std::string token = TRY(bearer_token());
    const size_t first = last_good_.load(std::memory_order_relaxed);
    silences.clear();
    worth_repeating = false;
    for (size_t step = 0; step < nodes_.size(); ++step) {
      const size_t index = (first + step) % nodes_.size();
      const Node& node = nodes_[index];
      Attempt tried = attempt(node, call, token);
      // A second delete of "latest" would take another version.
      const bool last_try = call.method == Client::Method::kDelete && may_have_acted(tried);
      if (tried.outcome != Outcome::kAnswered) {
        silences += fmt::format("{}{}: {}", silences.empty() ? "" : "; ", node.url, tried.text);
        if (last_try)
          return Error{ErrorCode::kUnavailable,
                       fmt::format("The delete may or may not have happened ({}).", silences)};
      } else if (passing_fault(tried.status) && !last_try) {
        last_answer = error_in(tried, node);
      } else {
        if (!passing_fault(tried.status)) last_good_.store(index, std::memory_order_relaxed);
        if (tried.status / 100 == 2) return std::move(tried.text);
        return error_in(tried, node);
      }
      worth_repeating |= tried.outcome != Outcome::kFutile;
    }
  }
  return last_answer.value_or(
      Error{ErrorCode::kUnavailable, fmt::format("No answer from the registry ({}).", silences)});
}

Result<std::string> Transport::bearer_token() const {
  std::string token = settings_.bearer_token;
  if (settings_.bearer_token_source) token = TRY(settings_.bearer_token_source());
  token = std::string(trim(without_byte_order_mark(token)));
  if (std::ranges::any_of(token, [](unsigned char c) { return c <= ' ' || c > '~'; }))
    return Error{ErrorCode::kBadInput,
                 "The bearer token has a space, a line break or a character outside ASCII."};
  return token;
}

Attempt Transport::attempt(const Node& node, const Call& call, const std::string& bearer_token) {
  std::unique_ptr<Connection> connection;
  if (const std::lock_guard lock(mutex_); !idle_.empty()) {
    connection = std::move(idle_.back());
    idle_.pop_back();
  }
  if (!connection) connection = std::make_unique<Connection>(settings_);
  Attempt attempt = connection->send(node, call, bearer_token);
  const std::lock_guard lock(mutex_);
  if (idle_.size() < kMaxIdleConnections) idle_.push_back(std::move(connection));
  return attempt;
}

void Transport::wait_before(int round) const {
  const auto doubled = settings_.backoff * (int64_t{1} << std::min(round - 1, 20));
  std::random_device random;
  std::this_thread::sleep_for(std::min(doubled, settings_.max_backoff) *
                              std::uniform_real_distribution(0.5, 1.0)(random));
}

}  // namespace cadastre::client
