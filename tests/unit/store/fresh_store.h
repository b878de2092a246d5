#pragma once

#include <cstdlib>

#include "node.h"
#include "store/postgres/connection.h"

namespace cadastre {

// An empty store for each test. Those for a cluster store run when CADASTRE_TEST_POSTGRES holds a
// connection URL, or CADASTRE_TEST_KAFKA a broker's address; tests/cluster sets both.
class FreshStore : public testing::Test {
 protected:
  virtual std::string kind() const = 0;

  void SetUp() override {
    if (kind() == "Sqlite") {
      settings_.location = folder_.path() / name_;
      return;
    }
    const char* variable = kind() == "Postgres" ? "CADASTRE_TEST_POSTGRES" : "CADASTRE_TEST_KAFKA";
    const char* address = std::getenv(variable);
    if (!address) GTEST_SKIP() << variable << " is not set";
    if (kind() == "Postgres") {
      settings_.location = std::string(address) + "?options=-csearch_path%3D" + name_;
      sql("CREATE SCHEMA " + name_);
    } else {
      settings_.location = std::string("kafka://") + address + "/" + name_;
      settings_.kafka_unfenced = kind() == "KafkaUnfenced";
    }
  }

  std::unique_ptr<Node> start(const std::string& url = "http://first") {
    settings_.advertised_url = url;
    return must(Node::start(settings_));
  }

  std::unique_ptr<Node> start_writer(const std::string& url = "http://first") {
    std::unique_ptr<Node> node = start(url);
    EXPECT_TRUE(eventually([&] { return node->store().status().writable; }));
    return node;
  }

  store::postgres::Rows sql(const std::string& statement) {
    store::postgres::Connection connection(settings_.location);
    must(connection.open());
    return must(connection.run({statement.c_str()}));
  }

  const std::string name_ = unique_name();
  StoreSettings settings_;

 private:
  TemporaryFolder folder_;
};

}  // namespace cadastre
