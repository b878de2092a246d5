#pragma once

#include <librdkafka/rdkafka.h>

#include <functional>
#include <map>
#include <string>

#include "base/owned.h"
#include "cli/command.h"

namespace cadastre::cli {

using KafkaHandle = Owned<rd_kafka_t, rd_kafka_destroy>;
using KafkaProperties = std::map<std::string, std::string>;

// The positional argument "topic".
Option topic_option();
// --bootstrap, -X and --properties.
Options kafka_options();
// --keys, which makes each line an object with a key and a value.
Option keys_option();

// The user's properties win over `defaults`. `configure` sets callbacks.
Result<KafkaHandle> open_kafka(const Arguments& arguments, rd_kafka_type_t type,
                               KafkaProperties defaults,
                               const std::function<void(rd_kafka_conf_t*)>& configure = {});

// Fails if no broker answers within --timeout, or if the topic cannot be used.
Result<int> count_partitions(const Arguments& arguments, const KafkaHandle& kafka);

Error kafka_error(std::string_view action, rd_kafka_resp_err_t code);

}  // namespace cadastre::cli
