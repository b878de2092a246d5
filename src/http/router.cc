#include "http/router.h"

#include <algorithm>
#include <optional>
#include <stdexcept>
#include <vector>

#include "base/text.h"

namespace cadastre::http {
namespace {

constexpr std::array kMethods = {Method::kGet, Method::kPost, Method::kPut, Method::kDelete,
                                 Method::kOther};

}  // namespace

struct Router::Node {
  std::string segment;
  std::vector<Node> literals;
  std::unique_ptr<Node> placeholder;
  std::array<std::optional<size_t>, kMethods.size()> routes;

  Node& literal(std::string_view text) {
    const auto found = std::ranges::find(literals, text, &Node::segment);
    return found != literals.end() ? *found : literals.emplace_back(Node{std::string(text)});
  }

  // Falls back on the placeholder when the literal leads to no route for this method.
  bool find(Method method, std::span<const std::string_view> rest, size_t arguments,
            RouteMatch& match) const {
    if (rest.empty()) return ends_here(method, match);
    const auto found = std::ranges::find(literals, rest.front(), &Node::segment);
    if (found != literals.end() && found->find(method, rest.subspan(1), arguments, match))
      return true;
    if (!placeholder || !placeholder->find(method, rest.subspan(1), arguments + 1, match))
      return false;
    match.arguments[arguments] = rest.front();
    return true;
  }

  bool ends_here(Method method, RouteMatch& match) const {
    if (const std::optional<size_t>& route = routes[static_cast<size_t>(method)]) {
      match.outcome = RouteMatch::Outcome::kFound;
      match.route = *route;
      return true;
    }
    if (std::ranges::any_of(routes, &std::optional<size_t>::has_value))
      match.outcome = RouteMatch::Outcome::kWrongMethod;
    return false;
  }
};

Router::Router() : root_(std::make_unique<Node>()) {}
Router::~Router() = default;

void Router::add(Method method, std::string_view pattern, size_t route) {
  Node* node = root_.get();
  size_t placeholders = 0;
  for (const std::string_view segment : split(pattern, '/')) {
    if (segment.starts_with('{')) {
      if (++placeholders > RouteMatch{}.arguments.size())
        throw std::logic_error("too many placeholders in " + std::string(pattern));
      if (!node->placeholder) node->placeholder = std::make_unique<Node>();
      node = node->placeholder.get();
    } else if (!segment.empty()) {
      node = &node->literal(segment);
    }
  }
  std::optional<size_t>& slot = node->routes[static_cast<size_t>(method)];
  if (slot) throw std::logic_error("two routes for " + std::string(pattern));
  slot = route;
}

RouteMatch Router::match(Method method, std::span<const std::string_view> segments) const {
  RouteMatch match;
  root_->find(method, segments, 0, match);
  return match;
}

std::string Router::allowed_methods(std::span<const std::string_view> segments) const {
  std::string allowed;
  for (const Method method : kMethods) {
    if (match(method, segments).outcome != RouteMatch::Outcome::kFound) continue;
    if (!allowed.empty()) allowed += ", ";
    allowed += name_of(method);
    if (method == Method::kGet) allowed += ", HEAD";
  }
  return allowed;
}

}  // namespace cadastre::http
