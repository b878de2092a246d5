#include <gtest/gtest.h>

#include "expect_result.h"
#include "registry/live_state.h"

namespace cadastre::registry {
namespace {

TEST(Records, AHighestIdCountsHoweverItsContextIsSpelled) {
  LiveState state;
  state.apply({kSystemLog, R"({"keytype":"HIGHEST_ID","registry":"default","context":"eu"})",
               R"({"id":7})"},
              0);
  state.publish();
  const Context* context = must(state.snapshot()->registry("default"))->contexts().find(".eu");
  ASSERT_NE(context, nullptr);
  EXPECT_EQ(context->highest_id, 7);
}

}  // namespace
}  // namespace cadastre::registry
