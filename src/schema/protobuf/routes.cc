#include "schema/protobuf/routes.h"

#include "schema/protobuf/index.h"

namespace cadastre::proto {
namespace {

// A deeper record would be no help as an example.
constexpr int kLongestRoute = 24;

}  // namespace

Routes::Routes(const File& reader, const File& writer) { start_from(reader, writer); }

std::optional<Route> Routes::to(const Definition& reader, const Definition& writer) const {
  const auto found = by_pair_.find({&reader, &writer});
  if (found == by_pair_.end()) return std::nullopt;
  Route route;
  const Stop* stop = found->second;
  for (; stop->previous; stop = stop->previous)
    route.fields.insert(route.fields.begin(), stop->field);
  route.reader = static_cast<const Message*>(stop->reader);
  route.writer = static_cast<const Message*>(stop->writer);
  return route;
}

void Routes::start_from(const Scope& reader, const Scope& writer) {
  const auto read_messages = by_name(reader.messages);
  std::vector<std::pair<const Message*, const Message*>> pairs;
  for (const Message& written : writer.messages) {
    const Message* read = read_messages.find(written.name);
    if (!read || written.is_map_entry) continue;
    pairs.emplace_back(read, &written);
    size_t next = stops_.size();
    visit({read, &written, true});
    for (; next < stops_.size(); ++next) follow_fields(stops_[next]);
  }
  for (const auto& [read, written] : pairs) start_from(*read, *written);
}

void Routes::visit(const Stop& stop) {
  const Stop*& known = by_pair_[{stop.reader, stop.writer}];
  if (!known) known = &stops_.emplace_back(stop);
}

void Routes::follow_fields(const Stop& stop) {
  if (!stop.is_message || stop.depth == kLongestRoute) return;
  const auto read_fields = by_number(static_cast<const Message*>(stop.reader)->fields);
  for (const Field& written : static_cast<const Message*>(stop.writer)->fields) {
    const Field* read = read_fields.find(written.number);
    if (!read || read->form == Form::kGroup || written.form == Form::kGroup) continue;
    const auto follow = [&](const Definition* to, const Definition* from, bool is_message) {
      const bool both_maps = read->map_entry() && written.map_entry();
      if (to && from && to != from && (both_maps || to->local_name() == from->local_name()))
        visit({to, from, is_message, &stop, written.number, stop.depth + 1});
    };
    follow(read->type.message, written.type.message, true);
    follow(read->type.enumeration, written.type.enumeration, false);
  }
}

}  // namespace cadastre::proto
