#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "registry/catalog.h"

// Questions about a catalog that need no parsing. Those that may lead to another subject than the
// one named pass over what the caller may not read.
namespace cadastre::registry {

using MayRead = std::function<bool(std::string_view subject)>;

bool has_versions(const Catalog& catalog, std::string_view subject, bool deleted_too);

// For a subject of the default context, the subjects of that name in other contexts, in order.
std::vector<std::string> same_name_elsewhere(const Catalog& catalog, std::string_view subject,
                                             const MayRead& may_read);

// `subject`, or what its own config makes it an alias of.
std::string resolve_alias(const Catalog& catalog, std::string_view subject);

// Falls back on same_name_elsewhere. `number` may be kLatest.
Result<VersionPtr> find_version(const Catalog& catalog, std::string_view subject, int number,
                                bool deleted_too, const MayRead& may_read);

// A version that holds `id`; null if there is none. A qualified `hint` restricts the search to its
// subject or context. An unqualified one is tried first, in the default context and then elsewhere.
VersionPtr find_by_id(const Catalog& catalog, int id, std::string_view hint,
                      const MayRead& may_read);

// A holder of each id with this GUID, the default context first.
std::vector<VersionPtr> find_by_guid(const Catalog& catalog, const Md5& guid,
                                     const MayRead& may_read);

// The highest version whose metadata has all these properties.
Result<VersionPtr> find_by_metadata(
    const Catalog& catalog, std::string_view subject,
    std::span<const std::pair<std::string_view, std::string_view>> properties, bool deleted_too);

// A prefix stays within its own context, unless it starts with kEveryContext.
bool has_prefix(std::string_view subject, std::string_view prefix);

// In order, until `visit` returns false.
void for_each_subject(const Catalog& catalog, std::string_view prefix,
                      const std::function<bool(const std::string&, const Subject&)>& visit);

// The default context first.
std::vector<std::string> context_names(const Catalog& catalog);

}  // namespace cadastre::registry
