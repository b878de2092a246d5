#pragma once

#include <deque>
#include <set>
#include <vector>

#include "store/kafka/layout.h"

namespace cadastre::store::kafka {

// What the replica has published.
struct Progress {
  // In the default and the system log, everything before these offsets.
  int64_t default_offset = -1;
  int64_t system_offset = -1;
  // Where Cadastre's last committed write to the default log ended.
  int64_t default_write_end = 0;
  std::string leader;
  // The latest record in the default log that another program wrote.
  int64_t foreign_offset = -1;
  std::string format_version{kFormatVersion};
};

// Puts writes together again from topics that are read at their own pace, so that the replica
// publishes only whole ones. The system topic says where each write ends in the others.
class Assembler {
 public:
  Assembler(Replica& replica, bool ignore_seq) : replica_(replica), ignore_seq_(ignore_seq) {}

  void add(const Entry& entry);
  void reach(std::string_view log, int64_t offset);
  int64_t position(std::string_view log) { return log_named(log).position; }

  // Loading starts with the system log alone. Gives the ends that it has recorded.
  Offsets recorded_ends();
  // Nothing is published before this call, nor before the logs have been read up to `ends`.
  void begin_publishing(const Offsets& ends);

  // Publishes as many writes as are whole.
  void settle();
  // The logs that must be read for the next write to be whole.
  const std::set<std::string>& awaited_logs() const { return awaited_; }
  const Progress& progress() const { return published_; }

 private:
  struct Held {
    Record record;
    int64_t offset = 0;
    Writer writer = Writer::kForeign;
  };
  struct Log {
    std::deque<Held> held;
    int64_t position = 0;
    // Like `position`, but past the commit marker that no consumer is shown.
    int64_t past_marker = 0;
    // Cadastre's records before this offset belong to writes that have been taken up.
    std::optional<int64_t> released;
    int64_t awaited = 0;
  };

  Log& log_named(std::string_view name);
  void take_up_writes();
  void release(const std::string& name, int64_t end);
  void apply(const Entry& entry);
  void apply_own(const RecordView& record);
  int64_t applied_offset(std::string_view name);

  Replica& replica_;
  const bool ignore_seq_;
  std::map<std::string, Log, std::less<>> logs_;
  // How many of the system log's held records belong to writes whose last record has come.
  size_t whole_in_system_ = 0;
  std::set<std::string> awaited_;
  bool publishing_ = false;
  bool unpublished_ = true;
  Progress applied_;
  Progress published_;
};

}  // namespace cadastre::store::kafka
