#pragma once

#include <gtest/gtest.h>

#include <stdexcept>
#include <string_view>

#include "cadastre/result.h"

namespace cadastre {

// The value of a result that the test needs; an error fails the test with its message.
template <typename T>
T must(Result<T> result) {
  if (!result) throw std::runtime_error("unexpected error: " + result.error().message);
  return std::move(result).value();
}

// EXPECT_TRUE(fails_with(result, code, "part of the message"))
template <typename T>
testing::AssertionResult fails_with(const Result<T>& result, ErrorCode code,
                                    std::string_view part = {}) {
  if (result) return testing::AssertionFailure() << "it succeeded";
  const Error& error = result.error();
  if (error.code == code && error.message.find(part) != std::string::npos)
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << static_cast<int>(error.code) << ": " << error.message;
}

}  // namespace cadastre
