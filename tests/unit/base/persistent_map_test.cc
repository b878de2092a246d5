#include "base/persistent_map.h"

#include <gtest/gtest.h>

#include <map>
#include <random>

namespace cadastre {
namespace {

using Model = std::map<int, int>;

void expect_same(const PersistentMap<int, int>& map, const Model& model) {
  std::vector<std::pair<const int, int>> items;
  for (const auto& [key, value] : map) items.emplace_back(key, value);
  ASSERT_EQ(items, decltype(items)(model.begin(), model.end()));
  ASSERT_EQ(map.size(), model.size());
  for (int key = -1; key < 2002; key += 7) {
    const auto bound = model.lower_bound(key);
    const auto from = map.from(key);
    ASSERT_EQ(from == map.end() ? -1 : from->first, bound == model.end() ? -1 : bound->first);
    const auto* before = map.last_before(key);
    ASSERT_EQ(before ? before->first : -1, bound == model.begin() ? -1 : std::prev(bound)->first);
    ASSERT_EQ(map.find(key) != nullptr, model.contains(key));
  }
}

TEST(PersistentMap, AgreesWithStdMapAndLeavesCopiesAlone) {
  std::mt19937 random(1);
  PersistentMap<int, int> map;
  Model model;
  std::vector<std::pair<PersistentMap<int, int>, Model>> copies;
  for (int step = 0; step < 60000; ++step) {
    const int key = static_cast<int>(random() % 2000);
    const bool growing = step / 15000 % 2 == 0;
    if (growing && random() % 4 != 0) {
      map[key] = model[key] = step;
    } else {
      map.erase(key);
      model.erase(key);
    }
    if (step % 1500 == 0) copies.emplace_back(map, model);
  }
  for (const auto& [copy, copy_of_model] : copies) expect_same(copy, copy_of_model);
}

}  // namespace
}  // namespace cadastre
