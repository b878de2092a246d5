#pragma once

#include <array>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "http/exchange.h"

namespace cadastre::http {

struct RouteMatch {
  enum class Outcome { kFound, kNoSuchPath, kWrongMethod };
  Outcome outcome = Outcome::kNoSuchPath;
  size_t route = 0;
  // The segments that the pattern's placeholders stand for, in order.
  std::array<std::string_view, 4> arguments;
};

// Finds routes by method and path. match() is safe from any thread and does not allocate.
class Router {
 public:
  Router();
  ~Router();

  // `pattern` is like "/subjects/{subject}/versions". A literal segment beats a placeholder.
  void add(Method method, std::string_view pattern, size_t route);
  RouteMatch match(Method method, std::span<const std::string_view> segments) const;
  // The value of the Allow header for a path.
  std::string allowed_methods(std::span<const std::string_view> segments) const;

 private:
  struct Node;
  std::unique_ptr<Node> root_;
};

}  // namespace cadastre::http
