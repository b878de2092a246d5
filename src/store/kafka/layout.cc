#include "store/kafka/layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace cadastre::store::kafka {
namespace {

constexpr std::string_view kSystemSuffix = "-cadastre-system";
constexpr std::string_view kRegistryInfix = "-cadastre-registry-";
// Kafka allows 249 characters, and a registry's name takes up to 63.
constexpr size_t kLongestTopic = 249 - 63 - kRegistryInfix.size();

bool is_topic_name(std::string_view name) {
  return name.size() <= kLongestTopic && std::ranges::all_of(name, [](unsigned char c) {
           return std::isalnum(c) || c == '.' || c == '_' || c == '-';
         });
}

}  // namespace

Result<Layout> Layout::parse(std::string_view location) {
  location.remove_prefix(std::string_view("kafka://").size());
  const size_t slash = std::min(location.find('/'), location.size());
  const std::string_view brokers = location.substr(0, slash);
  const std::string_view topic = location.substr(std::min(slash + 1, location.size()));
  if (brokers.empty() || brokers.find_first_of("@?") != std::string_view::npos ||
      !is_topic_name(topic))
    return Error{ErrorCode::kBadInput,
                 fmt::format("The Kafka location is malformed. Write it as "
                             "kafka://HOST:PORT,HOST:PORT/TOPIC, where the topic has at most {} "
                             "letters, digits, '.', '_' and '-'. Credentials and options go in "
                             "the Kafka properties.",
                             kLongestTopic)};
  return Layout{std::string(brokers), std::string(topic.empty() ? "_schemas" : topic)};
}

std::string Layout::topic_of(std::string_view log) const {
  if (log == kDefaultLog) return default_topic;
  if (log == kSystemLog) return fmt::format("{}{}", default_topic, kSystemSuffix);
  return fmt::format("{}{}{}", default_topic, kRegistryInfix, log);
}

std::optional<std::string> Layout::log_of(std::string_view topic) const {
  if (!topic.starts_with(default_topic)) return std::nullopt;
  topic.remove_prefix(default_topic.size());
  if (topic.empty()) return std::string(kDefaultLog);
  if (topic == kSystemSuffix) return std::string(kSystemLog);
  if (topic.starts_with(kRegistryInfix)) return std::string(topic.substr(kRegistryInfix.size()));
  return std::nullopt;
}

}  // namespace cadastre::store::kafka
