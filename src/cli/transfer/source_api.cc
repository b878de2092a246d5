#include "cli/transfer/source_api.h"

#include <fmt/core.h>

#include <set>

#include "base/errors.h"
#include "base/try.h"
#include "cli/connection.h"
#include "cli/json_view.h"
#include "cli/terminal.h"

namespace cadastre::cli {
namespace {

constexpr size_t kPageSize = 1000;

// Registries of other makes and ages lack routes, or refuse names such as the global scope's.
bool means_absent(const Error& error) {
  const int status = http_status(error.code);
  return status == 404 || status == 405 || status == 422 || status == 501;
}

std::string identity_of(const Json& item) {
  if (!item.find("schema")) return item.dump();
  return text_at(item, "version") + " " + text_at(item, "subject");
}

}  // namespace

Result<Json> SourceApi::get(const std::string& path) const {
  Result<Json> answer = request_json(client_, Method::kGet, path);
  if (!answer) return at_place("reading " + path + " from the source", answer.error());
  return answer;
}

Result<Json> SourceApi::get_if_there(const std::string& path) const {
  Result<Json> answer = get(path);
  return !answer && means_absent(answer.error()) ? Json() : std::move(answer);
}

// A source may cut a page anywhere without saying so, or ignore paging, so only a page with
// nothing new ends the list.
Result<Json::Array> SourceApi::list(const std::string& path) const {
  Json::Array items;
  std::set<std::string> seen;
  for (size_t offset = 0, known = 0;; known = items.size()) {
    const std::string page_path = fmt::format("{}offset={}&limit={}", path, offset, kPageSize);
    const Json page = TRY(offset == 0 ? get_if_there(page_path) : get(page_path));
    for (const Json& item : elements(page))
      if (seen.insert(identity_of(item)).second) items.push_back(item);
    if (items.size() == known && elements(page).size() == kPageSize)
      return bad_input(fmt::format(
          "the source repeats a full page for {}, so the rest of that list cannot be read",
          page_path));
    if (items.size() == known) return items;
    offset += elements(page).size();
    if (items.size() >= kPageSize) print_note(fmt::format("  {} listed", items.size()));
  }
}

}  // namespace cadastre::cli
