#include "registry/writer.h"

#include <fmt/core.h>

#include <future>
#include <map>
#include <random>

#include "base/try.h"
#include "expect_result.h"
#include "memory_store.h"
#include "registry/deletion.h"
#include "registry/registration.h"
#include "registry/transfer.h"

namespace cadastre::registry {
namespace {

using Answer = std::future<Result<std::string>>;

// Two of these are incompatible if their types differ.
std::string record_text(std::string_view type, std::string_view doc = "") {
  return fmt::format(
      R"({{"type":"record","name":"R","doc":"{}","fields":[{{"name":"f","type":"{}"}}]}})", doc,
      type);
}

// A server without HTTP.
class Node {
 public:
  explicit Node(MemoryStore& store) : writer_(store, state_, workers_) {
    must(store.start(state_));
  }

  Catalog catalog() const { return *must(state_.snapshot()->registry("default")); }

  Answer submit(std::function<Result<std::string>(Draft&)> decide) {
    auto promise = std::make_shared<std::promise<Result<std::string>>>();
    writer_.submit({"default", Analyzer(cache_, settings_, [](auto) { return true; }), false,
                    std::move(decide),
                    [=](Result<std::string> answer) { promise->set_value(std::move(answer)); }});
    return promise->get_future();
  }

  // Answers with the id.
  Answer add(const std::string& subject, const std::string& text) {
    return submit([=](Draft& draft) -> Result<std::string> {
      return std::to_string(TRY(decide_registration(draft, subject, {text})).version->id);
    });
  }

  Answer erase(const std::string& subject) {
    return submit([=](Draft& draft) -> Result<std::string> {
      TRY(decide_subject_deletion(draft, subject, false));
      TRY(decide_subject_deletion(draft, subject, true));
      return "";
    });
  }

 private:
  LiveState state_;
  RegistrySettings settings_;
  SchemaCache cache_{1 << 20};
  WorkerPool workers_{2, 100};
  Writer writer_;
};

TEST(Writer, JudgesARequestAgainstThoseThatOvertookIt) {
  // A large schema goes back to a worker; a small one is compared by the writer.
  for (const size_t doc_bytes : {0, 100'000}) {
    MemoryStore store;
    Node node(store);
    std::promise<void> go;
    store.before_write = [turn = go.get_future().share()] { return turn.wait(), Result<void>(); };
    const std::string doc(doc_bytes, 'x');
    Answer first = node.add("s", record_text("int", doc));
    Answer same = node.add("s", record_text("int", doc));
    Answer clashing = node.add("s", record_text("string", doc));
    Answer widening = node.add("s", record_text("long", doc));
    go.set_value();
    EXPECT_EQ(must(first.get()), "1");
    EXPECT_EQ(must(same.get()), "1");
    EXPECT_TRUE(fails_with(clashing.get(), ErrorCode::kIncompatibleSchema, "Example"));
    EXPECT_EQ(must(widening.get()), "2");
  }
}

TEST(Writer, ErasesEverySpellingOfAKey) {
  MemoryStore store;
  store.records = {{"default", R"({"subject":"s","version":1,"magic":0,"keytype":"SCHEMA"})",
                    R"({"id":7,"schema":"\"int\""})"},
                   {"default", R"({"keytype":"SCHEMA","subject":"x","version":1,"magic":1})",
                    R"({"id":9,"schemaType":"XSD","schema":"<x/>"})"}};
  must(Node(store).erase("s").get());
  Node restarted(store);
  EXPECT_EQ(restarted.catalog().version_count(), 0U);
  EXPECT_EQ(must(restarted.add("s", R"("int")").get()), "10");
}

Record stored_version(std::string_view subject, int id, std::string_view type) {
  return {"default",
          fmt::format(R"({{"keytype":"SCHEMA","subject":"{}","version":1,"magic":1}})", subject),
          fmt::format(R"({{"id":{},"schema":"\"{}\""}})", id, type)};
}

TEST(Writer, NeverLetsTheSecondHolderOfAnIdComeFirst) {
  MemoryStore store;
  store.records = {stored_version("first", 5, "int"), stored_version("second", 5, "long")};
  for (const bool permanent : {false, true}) {
    must(Node(store)
             .submit([=](Draft& draft) -> Result<std::string> {
               TRY(decide_subject_deletion(draft, "first", permanent));
               return "";
             })
             .get());
    const Catalog restarted = Node(store).catalog();
    EXPECT_EQ(restarted.subjects().find("second"), nullptr);
    EXPECT_EQ(restarted.version_count(), permanent ? 0U : 1U);
  }
}

TEST(LiveState, TakesAVersionThatCameBeforeTheRecordThatFreesItsId) {
  MemoryStore store;
  store.records = {stored_version("a", 5, "int"), stored_version("b", 5, "long"),
                   stored_version("a", 6, "int")};
  const VersionPtr version = Node(store).catalog().version("b", 1, false);
  ASSERT_NE(version, nullptr);
  EXPECT_EQ(version->id, 5);
}

TEST(Writer, KeepsItsPromisesThroughFaultsAndRestarts) {
  std::mt19937 random(1);
  MemoryStore store;
  auto node = std::make_unique<Node>(store);
  std::map<std::string, std::vector<int>> ids_of_subject;
  std::map<int, std::string> text_of_id;
  for (int step = 0; step < 1500; ++step) {
    const std::string subject = "s" + std::to_string(random() % 4);
    const std::string before = export_lines(node->catalog());
    const bool fault = random() % 5 == 0;
    store.before_commit = [=]() -> Result<void> {
      if (fault) return Error{ErrorCode::kStoreFailed, "the disk is full"};
      return {};
    };
    const std::string text = record_text("int", std::to_string(random() % 12));
    const bool erasing = random() % 3 == 0;
    const Result<std::string> answer =
        (erasing ? node->erase(subject) : node->add(subject, text)).get();
    if (!answer) {
      ASSERT_TRUE(fault || (erasing && !ids_of_subject.contains(subject)))
          << answer.error().message;
      ASSERT_EQ(export_lines(node->catalog()), before);
    } else if (erasing) {
      ids_of_subject.erase(subject);
    } else {
      const int id = std::stoi(*answer);
      ASSERT_EQ(text_of_id.emplace(id, text).first->second, text) << "id " << id << " is reused";
      if (std::ranges::count(ids_of_subject[subject], id) == 0)
        ids_of_subject[subject].push_back(id);
    }
    if (random() % 10 == 0) {
      node.reset();
      node = std::make_unique<Node>(store);
    }
    std::map<std::string, std::vector<int>> found;
    const Catalog catalog = node->catalog();
    for (const auto& [name, held] : catalog.subjects())
      for (const auto& [number, version] : held.versions) found[name].push_back(version->id);
    ASSERT_EQ(found, ids_of_subject) << "at step " << step;
  }
}

}  // namespace
}  // namespace cadastre::registry
