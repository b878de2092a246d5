#include <sqlite3.h>
#include <sys/resource.h>

#include <csignal>
#include <fstream>
#include <random>
#include <set>
#include <sstream>

#include "node.h"

namespace cadastre {
namespace {

namespace fs = std::filesystem;

class Sqlite : public testing::Test {
 protected:
  Result<std::unique_ptr<Node>> start() { return Node::start({.location = file_}); }

  // Every file in the folder, by name.
  std::map<std::string, std::string> files() const {
    std::map<std::string, std::string> found;
    for (const auto& entry : fs::directory_iterator(folder_.path()))
      found[entry.path()] = (std::ostringstream() << std::ifstream(entry.path()).rdbuf()).str();
    return found;
  }

  void expect_refused(std::string_view cause) {
    const auto before = files();
    EXPECT_TRUE(fails_with(start(), ErrorCode::kStoreFailed, cause));
    EXPECT_TRUE(files() == before) << cause;
  }

  // Afterwards the files are as a crash would leave them.
  void crash(std::unique_ptr<Node> node) {
    const auto snapshot = files();
    node.reset();
    for (const auto& [path, bytes] : snapshot) std::ofstream(path) << bytes;
  }

  void run_sql(const char* sql) {
    sqlite3* database = nullptr;
    sqlite3_open(file_.c_str(), &database);
    EXPECT_EQ(sqlite3_exec(database, sql, nullptr, nullptr, nullptr), SQLITE_OK);
    sqlite3_close(database);
  }

  void overwrite(size_t offset, std::string_view bytes) {
    std::fstream(file_).seekp(static_cast<std::streamoff>(offset)) << bytes;
  }

  void fill() {
    std::vector<Record> records;
    for (int i = 0; i < 200; ++i)
      records.push_back(put(std::to_string(i), "text" + std::to_string(i) + std::string(300, '.')));
    must(must(start())->write(records));
  }

  TemporaryFolder folder_;
  const std::string file_ = folder_.path() / "régistre 1.DB";
};

TEST_F(Sqlite, RefusesForeignFiles) {
  std::ofstream(file_) << "x";
  expect_refused("not a Cadastre store");
  fs::remove(file_);
  run_sql("PRAGMA journal_mode = WAL; CREATE TABLE records (a)");
  expect_refused("another program's");
}

TEST_F(Sqlite, RefusesANewerFormat) {
  fill();
  run_sql("PRAGMA user_version = 2");
  expect_refused("format version 2");
}

TEST_F(Sqlite, RefusesAFileThatIsInUse) {
  fill();
  const auto first = must(start());
  expect_refused("in use");
  must(first->write({put("still", "works")}));
}

TEST_F(Sqlite, RefusesAChangedByteAndLeavesACrashsLogAlone) {
  fill();
  auto node = must(start());
  must(node->write({put("only", "in the log")}));
  crash(std::move(node));
  overwrite(files()[file_].find("text100"), "T");
  expect_refused("checksum");
}

TEST_F(Sqlite, RefusesAnyZeroedPageAndACutOffFile) {
  fill();
  const std::string whole = files()[file_];
  for (size_t offset = 4096; offset < whole.size(); offset += 4096) {
    overwrite(offset, std::string(4096, '\0'));
    expect_refused("damaged");
    fs::resize_file(file_, offset);
    expect_refused("damaged");
    overwrite(0, whole);
  }
}

TEST_F(Sqlite, RecoversFromACrashOnlyWithBothFiles) {
  auto node = must(start());
  must(node->write({put("a", "1")}));
  crash(std::move(node));
  fs::rename(file_, file_ + ".moved");
  expect_refused("Put the file back");
  fs::rename(file_ + ".moved", file_);
  EXPECT_EQ(must(start())->contents(), contents_of({put("a", "1")}));
}

TEST_F(Sqlite, NamesAPlaceThatCannotHoldAFile) {
  EXPECT_TRUE(fails_with(open_store({.location = folder_.path() / "no" / "such.db"}),
                         ErrorCode::kStoreFailed, "No such file or directory"));
  EXPECT_TRUE(fails_with(open_store({.location = folder_.path()}), ErrorCode::kStoreFailed,
                         "Is a directory"));
}

TEST_F(Sqlite, AFullDiskFailsTheWriteAndLosesNothing) {
  auto node = must(start());
  must(node->write({put("before", "1")}));
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{100'000, usual.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  const auto failed = node->write({tombstone("before"), put("large", std::string(200'000, 'x'))});
  setrlimit(RLIMIT_FSIZE, &usual);
  EXPECT_TRUE(fails_with(failed, ErrorCode::kStoreFailed));
  EXPECT_EQ(node->contents(), contents_of({put("before", "1")}));

  must(node->write({put("after", "2")}));
  crash(std::move(node));
  EXPECT_EQ(must(start())->contents(), contents_of({put("before", "1"), put("after", "2")}));
}

TEST_F(Sqlite, DeletedTextIsInNoFileAndItsSpaceIsUsedAgain) {
  auto node = must(start());
  std::mt19937 random(11);
  std::map<std::string, std::string> live;
  for (int round = 0; round < 60; ++round) {
    std::vector<Record> records;
    for (int i = 0; i < 100; ++i) {
      const std::string key = std::to_string(random() % 1000);
      const std::string mark = "<" + std::to_string(100'000 + round * 100 + i) + ">";
      std::string value;
      for (size_t n = 1 + random() % (i % 20 ? 100 : 1000); n > 0; --n) value += mark;
      const bool erase = i == 0 || random() % 3 == 0;
      records.push_back(erase ? tombstone(key) : put(key, value));
      live[key] = erase ? "" : mark;
    }
    must(node->write(records));

    std::set<std::string> allowed;
    for (const auto& [key, mark] : live) allowed.insert(mark);
    for (const auto& [path, bytes] : files()) {
      ASSERT_LT(bytes.size(), 2'000'000);
      for (size_t at = bytes.find("<1"); at != std::string::npos; at = bytes.find("<1", at + 1)) {
        const std::string mark = bytes.substr(at, 8);
        if (mark.back() != '>' || !parse_number<int>(mark.substr(1, 6))) continue;
        ASSERT_TRUE(allowed.contains(mark)) << mark << " in round " << round;
      }
    }
  }
  const Contents written = node->contents();
  node.reset();
  EXPECT_TRUE(must(start())->contents() == written);
}

}  // namespace
}  // namespace cadastre
