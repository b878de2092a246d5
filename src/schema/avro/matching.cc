#include "schema/avro/matching.h"

#include <algorithm>

namespace cadastre::avro {
namespace {

int exact_branch(const Type& reader, const Type& writer) {
  const int branch = reader.index.find(writer.label());
  return branch >= 0 && reader.branches[branch]->kind == writer.kind ? branch : -1;
}

}  // namespace

bool promotes(Kind writer, Kind reader) {
  if (writer == Kind::kString) return reader == Kind::kBytes;
  if (writer == Kind::kBytes) return reader == Kind::kString;
  return writer >= Kind::kInt && writer < reader && reader <= Kind::kDouble;
}

bool names_match(const Type& reader, const Type& writer) {
  return reader.short_name() == writer.short_name() ||
         std::ranges::find(reader.aliases, writer.full_name) != reader.aliases.end();
}

std::vector<int> candidate_branches(const Type& reader, const Type& writer) {
  const int exact = exact_branch(reader, writer);
  std::vector<int> branches;
  if (writer.is_named()) {
    for (const std::string_view name : {writer.label(), writer.short_name()})
      for (const auto& [_, branch] : reader.other_names.find_all(name))
        if (branch != exact && reader.branches[branch]->kind == writer.kind &&
            names_match(*reader.branches[branch], writer))
          branches.push_back(branch);
  } else {
    for (const Kind kind : {Kind::kLong, Kind::kFloat, Kind::kDouble, Kind::kBytes, Kind::kString})
      if (const int branch = reader.index.find(keyword_of(kind));
          branch >= 0 && promotes(writer.kind, kind))
        branches.push_back(branch);
    std::ranges::sort(branches);
  }
  if (exact >= 0) branches.insert(branches.begin(), exact);
  return branches;
}

int best_branch(const Type& reader, const Type& writer) {
  if (const int exact = exact_branch(reader, writer); exact >= 0) return exact;
  const std::vector<int> branches = candidate_branches(reader, writer);
  return branches.empty() ? -1 : branches.front();
}

FieldMatch match_field(const Field& reader, const Type& writer) {
  FieldMatch match{writer.index.find(reader.name)};
  for (const std::string& alias : reader.aliases)
    if (const int position = writer.index.find(alias); position >= 0 && position != match.position)
      (match.position < 0 ? match.position : match.rival) = position;
  return match;
}

}  // namespace cadastre::avro
