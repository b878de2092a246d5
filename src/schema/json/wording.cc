#include "schema/json/wording.h"

#include <fmt/core.h>

namespace cadastre::json_schema {
namespace {

using enum Keyword;

bool is_named(Keyword keyword) {
  return keyword == kProperties || keyword == kRequired || keyword == kDependencies;
}

bool is_listed(Keyword keyword) {
  return keyword == kPrefixItems || keyword == kAllOf || keyword == kAnyOf || keyword == kOneOf;
}

// References make paths of any length; a long one loses its start.
std::string extended(std::string path, const Place& place) {
  constexpr size_t kLongest = 2000;
  if (place.keyword == kNone) return path;
  if (path.size() > kLongest)
    path = "#/..." + path.substr(std::min(path.find('/', path.size() - kLongest / 2), path.size()));
  path.append("/").append(info_of(place.keyword == kPrefixItems ? kItems : place.keyword).name);
  if (is_named(place.keyword)) path.append("/").append(place.name);
  if (is_listed(place.keyword)) path.append("/").append(std::to_string(place.index));
  return path;
}

// The subschema at a place, if the node has one there.
const Node* subschema(const Node& node, const Place& place) {
  if (place.keyword == kProperties) return node.properties.find(place.name);
  if (place.keyword == kPrefixItems && place.index < node.tuple.size())
    return node.tuple[place.index];
  return place.keyword == kItems || place.keyword == kAdditionalItems ? node.later_items : nullptr;
}

std::string subject(const Place& place) {
  if (is_named(place.keyword)) return "the property " + excerpt(place.name);
  if (place.keyword == kPrefixItems) return fmt::format("item {}", place.index);
  return std::string(place.keyword == kNone ? "type" : info_of(place.keyword).name);
}

std::string values_only_in(const ValueSet& these, const ValueSet& those) {
  constexpr size_t kMostShown = 3;
  std::string text;
  size_t count = 0;
  for (const Json* value : these.values())
    if (!those.contains(*value) && ++count <= kMostShown)
      text += (text.empty() ? "" : ", ") + excerpt(*value);
  return count > kMostShown ? fmt::format("{} and {} more", text, count - kMostShown) : text;
}

std::string value_at(const Term& term, const Term& other, const Place& place) {
  const Node& node = *term.node;
  if (is_named(place.keyword) || is_listed(place.keyword)) return "";
  if (place.keyword == kNone) return term.describe();
  if (place.keyword == kEnum) return values_only_in(*node.enumeration, *other.node->enumeration);
  if (const Bound* bound = node.bound(place.keyword))
    return excerpt(Json::Number{bound->value.text()});
  const Node* schema = subschema(node, place);
  const Json* value = schema ? schema->source : node.written(place.keyword);
  return value ? excerpt(*value) : "absent";
}

}  // namespace

Wording::Wording(const Document& writer, const Document& reader, const CompareOptions& options)
    : options_(options),
      reader_is_new_(options.direction == Direction::kBackward),
      new_document_(reader_is_new_ ? reader : writer) {}

const Node& Wording::new_node(const Visit& visit) const {
  return *(reader_is_new_ ? visit.reader : visit.writer)->node;
}

const Json* Wording::in_new_text(const Node& node, const Place& place) const {
  if (node.resource->document != &new_document_) return nullptr;
  if (const Node* schema = subschema(node, place)) return schema->source;
  const Json* value = node.written(place.keyword == kNone ? kType : place.keyword);
  return value ? value : node.source;
}

const Wording::Location& Wording::locate(const Visit& visit) {
  std::vector<const Visit*> unknown;
  for (const Visit* step = &visit; step && !locations_.contains(step); step = step->parent)
    unknown.push_back(step);
  for (; !unknown.empty(); unknown.pop_back()) {
    const Visit& step = *unknown.back();
    locations_[&step] = step.parent ? locate({nullptr, step.parent, step.place})
                                    : Location{"#", &new_document_.json};
  }
  return locations_[&visit];
}

Wording::Location Wording::locate(const Remark& remark) {
  const Location& around = locate(*remark.visit);
  const Json* nearest = in_new_text(new_node(*remark.visit), remark.place);
  // A rule about a whole oneOf names no branch.
  if (remark.rule && remark.place.keyword == kOneOf)
    return {around.path + "/oneOf", nearest ? nearest : around.nearest};
  return {extended(around.path, remark.place), nearest ? nearest : around.nearest};
}

void Wording::describe(const Remark& remark, const Location& location, Finding& finding) const {
  const Term& writer = *remark.visit->writer;
  const Term& reader = *remark.visit->reader;
  const std::string it = subject(remark.place);
  const std::string was = value_at(writer, reader, remark.place);
  const std::string is = value_at(reader, writer, remark.place);
  finding.path = location.path == "#" ? "#/" : location.path;
  const auto fill = [&](std::string_view text) {
    return fmt::format(fmt::runtime(text), fmt::arg("path", finding.path), fmt::arg("it", it),
                       fmt::arg("was", was), fmt::arg("is", is),
                       fmt::arg("reader", reader_is_new_ ? "new" : "old"),
                       fmt::arg("writer", reader_is_new_ ? "old" : "new"));
  };
  finding.message = fill(remark.rule->message);
  if (finding.breaking)
    finding.fix = fill(reader_is_new_ ? remark.rule->fix_reader : remark.rule->fix_writer);
  finding.line = positions_->of(*location.nearest).line;
}

Finding Wording::finding(const Difference& difference) {
  if (!positions_) positions_.emplace(new_document_.source_text);
  Finding finding{.rule = difference.rule->name,
                  .breaking = difference.rule->breaks(options_.lenient),
                  .direction = options_.direction};
  describe(difference, locate(difference), finding);
  if (!difference.cause) return finding;
  Finding cause;
  describe(*difference.cause, locate(*difference.cause), cause);
  cause.message[0] = static_cast<char>(std::tolower(cause.message[0]));
  finding.message.back() = ':';
  finding.message += " " + cause.message;
  finding.fix = std::move(cause.fix);
  finding.line = cause.line;
  return finding;
}

}  // namespace cadastre::json_schema
