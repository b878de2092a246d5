#include "schema/protobuf/expansion.h"

#include <fmt/core.h>

#include <algorithm>

namespace cadastre::proto {
namespace {

// A name is sought in each enclosing package in turn.
constexpr int kMostPackageParts = 128;

// Each item may get a line of its own, which is indented by no more than the scope's length.
size_t printed_size(const Value& value, size_t indent) {
  size_t size = indent + value.key.size() + value.text.size();
  for (const Value& item : value.items) size += printed_size(item, indent + 2);
  return size;
}

size_t printed_size(const Options& options, size_t indent) {
  size_t size = 0;
  for (const Option& option : options)
    size += sizeof option + option.name.size() + printed_size(option.value, indent);
  return size;
}

// Normalizing makes a statement of each range, with a copy of the options.
void count_ranges(const std::vector<Ranges>& statements, size_t indent, Allowance& allowance) {
  for (const Ranges& ranges : statements) {
    const size_t each = indent + printed_size(ranges.options, indent);
    for (size_t i = 0; i < ranges.items.size(); ++i) allowance.add_part(each);
  }
}

}  // namespace

Result<void> check_expansion(File& file, Allowance& allowance) {
  if (allowance.enforced() && std::ranges::count(file.package, '.') >= kMostPackageParts)
    return Error{ErrorCode::kInvalidSchema,
                 fmt::format("the package has more parts than the limit of {}; shorten it",
                             kMostPackageParts)};
  for_each_message(file, [&](Message& message, std::string_view) {
    const size_t scope = message.full_name.size();
    for (const Field& field : message.fields)
      allowance.add_part(scope + (field.oneof < 0 ? 0 : message.oneofs[field.oneof].name.size()));
    allowance.add_bytes(scope * message.oneofs.size());
    count_ranges(message.reserved, scope, allowance);
    count_ranges(message.extension_ranges, scope, allowance);
  });
  for_each_scope(file, [&](Scope& scope, std::string_view) {
    for (const Enum& enumeration : scope.enums) {
      allowance.add_bytes(enumeration.full_name.size() * enumeration.values.size());
      count_ranges(enumeration.reserved, enumeration.full_name.size(), allowance);
    }
  });
  for_each_option_list(file, [&](Options& options, OptionSite site) {
    allowance.add_bytes(printed_size(options, site.scope.size()));
  });
  for_each_type_name(file, [&](TypeName& type, std::string_view scope, bool) {
    allowance.add_bytes(scope.size() + type.name.size());
  });
  if (allowance.exceeded()) return Error{ErrorCode::kInvalidSchema, allowance.complaint()};
  return {};
}

}  // namespace cadastre::proto
