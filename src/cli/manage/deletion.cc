#include "cli/manage/deletion.h"

#include <fmt/format.h>

#include "base/try.h"
#include "cli/connection.h"
#include "cli/output.h"
#include "cli/terminal.h"

namespace cadastre::cli {
namespace {

Result<std::vector<int>> send_delete(const Client& client, const std::string& subject,
                                     std::optional<int> version, Client::Deletion deletion) {
  if (!version) return client.delete_subject(subject, deletion);
  return std::vector<int>{TRY(client.delete_version(subject, *version, deletion))};
}

Error with_advice(Error error) {
  if (error.code == ErrorCode::kSubjectNotSoftDeleted ||
      error.code == ErrorCode::kVersionNotSoftDeleted)
    error.message += "\nRun the command without --permanent first.";
  if (error.code == ErrorCode::kSubjectSoftDeleted || error.code == ErrorCode::kVersionSoftDeleted)
    error.message += "\nAdd --permanent to do that.";
  return error;
}

}  // namespace

Option all_option() {
  return {.name = "all", .help = "Include what is soft-deleted", .kind = Option::Kind::kFlag};
}

Client::Deleted deleted_argument(const Arguments& arguments) {
  return arguments.flag("all") ? Client::Deleted::kInclude : Client::Deleted::kHide;
}

Option force_option() {
  return {.name = "force", .help = "Do not ask for confirmation", .kind = Option::Kind::kFlag};
}

Options deletion_options() {
  return {{.name = "permanent",
           .help = "Erase what is soft-deleted already. Messages that use it become unreadable",
           .kind = Option::Kind::kFlag},
          force_option()};
}

Result<ExitStatus> delete_versions(const Arguments& arguments, const std::string& subject,
                                   std::optional<int> version) {
  const Client client = TRY(connect(arguments));
  const bool permanent = arguments.flag("permanent");
  if (permanent && version == kLatestVersion)
    return bad_input(
        "--permanent needs a version number: \"latest\" is always a live version, and only a "
        "soft-deleted one can be erased");
  if (permanent && !arguments.flag("force")) {
    const std::string which = version ? fmt::format("version {}", *version) : "every version";
    TRY(confirm(fmt::format("delete {} of subject {} for good", which, quote(subject)), subject));
  }
  const Result<std::vector<int>> deleted = send_delete(
      client, subject, version, permanent ? Client::Deletion::kPermanent : Client::Deletion::kSoft);
  if (!deleted) return with_advice(deleted.error());
  return print_outcome(
      arguments,
      fmt::format("{} version{} {} of subject {}.", permanent ? "Erased" : "Soft-deleted",
                  deleted->size() == 1 ? "" : "s", fmt::join(*deleted, ", "), quote(subject)),
      {{"subject", subject},
       {"versions", Json::Array(deleted->begin(), deleted->end())},
       {"permanent", permanent}});
}

}  // namespace cadastre::cli
