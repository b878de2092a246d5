#pragma once

#include "cadastre/result.h"

// Gives the value of a Result, or returns its error from the enclosing function.
#define TRY(...)                                 \
  ({                                             \
    auto tried = (__VA_ARGS__);                  \
    if (!tried) return std::move(tried).error(); \
    std::move(tried).value();                    \
  })
