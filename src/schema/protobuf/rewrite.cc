#include "schema/protobuf/rewrite.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "base/text.h"
#include "schema/protobuf/option_value.h"
#include "schema/protobuf/symbols.h"

namespace cadastre::proto {
namespace {

template <typename Item>
void sort_by(std::vector<Item>& items, const auto& key) {
  std::stable_sort(items.begin(), items.end(),
                   [&](const Item& a, const Item& b) { return key(a) < key(b); });
}

void normalize_value(Value& value) {
  if (value.kind == Value::Kind::kWord) value.text = plain_decimal(value.text).value_or(value.text);
  if (value.kind == Value::Kind::kMessage) gather_members(value);
  for (Value& item : value.items) normalize_value(item);
  if (value.kind == Value::Kind::kMessage) {
    std::erase_if(value.items, [](const Value& member) {
      return member.kind == Value::Kind::kList && member.items.empty();
    });
    sort_by(value.items, [](const Value& member) { return std::string_view(member.key); });
  }
  if (value.kind == Value::Kind::kList && value.items.size() == 1) {
    Value item = std::move(value.items.front());
    item.key = std::move(value.key);
    value = std::move(item);
  }
}

// A key such as `[rule]` gets the extension's full name, as it has when it comes from a descriptor.
void qualify_keys(Value& value, std::string_view scope, const Symbols& symbols) {
  for (Value& item : value.items) {
    if (item.key.starts_with('[')) {
      const std::string_view name = std::string_view(item.key).substr(1, item.key.size() - 2);
      if (const Symbol* symbol = symbols.find_extension(scope, name))
        item.key = "[" + std::string(symbol->full_name) + "]";
    }
    qualify_keys(item, scope, symbols);
  }
}

void normalize_options(Options& options, std::string_view scope, const Symbols& symbols) {
  Options out;
  std::map<const Symbol*, size_t> singular_messages;
  for (Option& option : options) {
    Assignment assignment = assignment_of(option);
    const Symbol* symbol =
        assignment.custom ? symbols.find_extension(scope, assignment.name) : nullptr;
    if (!symbol) {
      out.push_back(std::move(option));
      continue;
    }
    qualify_keys(assignment.value, scope, symbols);
    if (!symbol->extension->repeated() && assignment.value.kind == Value::Kind::kMessage) {
      const auto [first, is_new] = singular_messages.try_emplace(symbol, out.size());
      if (!is_new) {
        std::ranges::move(assignment.value.items,
                          std::back_inserter(out[first->second].value.items));
        continue;
      }
    }
    out.push_back({"(" + std::string(symbol->full_name) + ")", std::move(assignment.value)});
  }
  for (Option& option : out) normalize_value(option.value);
  sort_by(out, [](const Option& option) {
    const std::string_view name = option.name;
    return name.starts_with('(') ? name.substr(1, name.find(')') - 1) : name;
  });
  options = std::move(out);
}

void normalize_ranges(std::vector<Ranges>& statements) {
  std::vector<Ranges> out;
  for (const Ranges& statement : statements) {
    for (Ranges::Item item : statement.items) {
      item.written_with_to = item.first != item.last;
      out.push_back({{std::move(item)}, statement.options});
    }
  }
  sort_by(out, [](const Ranges& statement) {
    const Ranges::Item& item = statement.items.front();
    return std::tie(item.name, item.first, item.last);
  });
  statements = std::move(out);
}

void sort_fields(std::vector<Field>& fields) {
  sort_by(fields, [](const Field& field) { return field.number; });
}

// With the fields sorted, a oneof's first member is its lowest.
void sort_oneofs(Message& message) {
  std::vector<Oneof> sorted;
  std::vector<int> positions(message.oneofs.size(), -1);
  for (Field& field : message.fields) {
    if (field.oneof < 0) continue;
    int& position = positions[field.oneof];
    if (position < 0) {
      position = static_cast<int>(sorted.size());
      sorted.push_back(std::move(message.oneofs[field.oneof]));
    }
    field.oneof = position;
  }
  message.oneofs = std::move(sorted);
}

// How often the file names each type, by absolute name.
using Uses = std::map<std::string, int>;

// `map<K, V>` brings the entry back under protoc's name. So an entry of another name, as Java's
// serializer writes it, folds only if nothing else uses it and protoc's name is free.
void fold_map_entries(Message& message, const Uses& uses) {
  if (message.messages.empty()) return;
  std::set<std::string> taken;
  for (const Message& nested : message.messages) taken.insert(nested.name);
  for (const Enum& nested : message.enums) taken.insert(nested.name);
  for (const Field& field : message.fields)
    if (field.body) taken.insert(field.body->name);

  const std::string scope = "." + message.full_name + ".";
  std::map<std::string, Field*> users;
  for (Field& field : message.fields) {
    const std::string& type = field.type.name;
    if (field.label != Label::kRepeated || field.form != Form::kPlain || !type.starts_with(scope))
      continue;
    const std::string entry = type.substr(scope.size());
    const std::string by_protoc = map_entry_name(field.name);
    if (entry == by_protoc || (uses.at(type) == 1 && taken.insert(by_protoc).second))
      users.emplace(entry, &field);
  }
  if (users.empty()) return;
  std::vector<Message> declared;
  for (Message& nested : message.messages) {
    const auto user = users.find(nested.name);
    if (user == users.end() || !nested.is_map_entry || nested.fields.size() != 2 ||
        nested.fields[0].number != 1 || nested.fields[1].number != 2 ||
        !is_map_key(nested.fields[0].type.scalar)) {
      declared.push_back(std::move(nested));
      continue;
    }
    Field& field = *user->second;
    field.form = Form::kMap;
    field.label = Label::kNone;
    field.body = std::make_unique<Message>(std::move(nested));
  }
  message.messages = std::move(declared);
}

void normalize_scope(Scope& scope) {
  for (Enum& enumeration : scope.enums) {
    normalize_ranges(enumeration.reserved);
    sort_by(enumeration.values,
            [](const EnumValue& value) { return std::tie(value.number, value.name); });
  }
  std::vector<Extend> merged;
  std::map<std::string, size_t> targets;
  for (Extend& extend : scope.extends) {
    const auto [at, is_new] = targets.try_emplace(extend.target.name, merged.size());
    if (is_new) merged.push_back({.target = extend.target});
    std::ranges::move(extend.fields, std::back_inserter(merged[at->second].fields));
  }
  for (Extend& extend : merged) sort_fields(extend.fields);
  scope.extends = std::move(merged);
}

void normalize_imports(std::vector<Import>& imports) {
  std::ranges::stable_sort(imports, Utf16Less(), &Import::path);
  sort_by(imports, [](const Import& import) { return import.is_public; });
  const auto repeats = std::ranges::unique(imports, [](const Import& a, const Import& b) {
    return a.path == b.path && a.is_public == b.is_public;
  });
  imports.erase(repeats.begin(), repeats.end());
}

}  // namespace

void normalize(File& file) {
  // These two follow links, so they come before anything moves.
  const Symbols symbols(file);
  for_each_option_list(file, [&](Options& options, OptionSite site) {
    if (!options.empty()) normalize_options(options, site.scope, symbols);
  });
  Uses uses;
  for_each_type_name(file, [&](TypeName& type, std::string_view, bool) {
    type.name = type.absolute();
    ++uses[type.name];
  });

  if (!file.is_proto3()) file.syntax.clear();
  normalize_imports(file.imports);
  for_each_scope(file, [](Scope& scope, std::string_view) { normalize_scope(scope); });
  for_each_message(file, [](Message& message, std::string_view) {
    normalize_ranges(message.reserved);
    normalize_ranges(message.extension_ranges);
    sort_fields(message.fields);
    sort_oneofs(message);
  });
  for_each_message(file,
                   [&](Message& message, std::string_view) { fold_map_entries(message, uses); });
}

void remove_extensions(File& file) {
  for_each_scope(file, [](Scope& scope, std::string_view) { scope.extends.clear(); });
  for_each_message(file,
                   [](Message& message, std::string_view) { message.extension_ranges.clear(); });
  for_each_option_list(file, [](Options& options, OptionSite) {
    std::erase_if(options, [](const Option& option) {
      return option.name.starts_with('(') && !option.name.starts_with("(confluent.") &&
             !option.name.starts_with("(.confluent.");
    });
  });
}

}  // namespace cadastre::proto
