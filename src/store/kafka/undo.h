#pragma once

#include <vector>

#include "store/kafka/client.h"

namespace cadastre::store::kafka {

// Confluent's reader applies the records of aborted transactions unless it is told otherwise.
// Gives records that put each key that Cadastre touched after `committed_end` in the default log
// back to its committed state, for such a reader. They change nothing for any other.
// No transaction may be open.
Result<std::vector<Record>> undo_aborted_records(const Cluster& cluster, int64_t committed_end,
                                                 int64_t log_end);

}  // namespace cadastre::store::kafka
