#include "cli/transfer/restore.h"

#include <fmt/core.h>

#include "base/errors.h"
#include "base/try.h"
#include "cli/connection.h"
#include "cli/json_view.h"
#include "cli/output.h"
#include "cli/terminal.h"

namespace cadastre::cli {
namespace {

constexpr std::string_view kImportPath = "/cadastre/import";
constexpr std::string_view kDryRunPath = "/cadastre/import?dryRun=true";

struct Tally {
  size_t added = 0;
  size_t unchanged = 0;
  std::vector<std::string> conflicts;
};

Error with_import_advice(Error error) {
  if (error.code == ErrorCode::kNotFound)
    error.message +=
        "\nOnly a Cadastre server exports and imports. To copy another registry, use "
        "`cadastre migrate --from URL`.";
  if (error.code == ErrorCode::kTooLarge)
    error.message += "\nGive a lower --chunk-bytes, or raise the server's limit.";
  return error;
}

// A real run stops at the first chunk that has a conflict.
Result<Tally> send(const Client& client, const std::vector<std::string>& chunks, bool dry_run) {
  Tally tally;
  for (size_t at = 0; at < chunks.size(); ++at) {
    print_note(
        fmt::format("{} part {} of {}", dry_run ? "Checking" : "Importing", at + 1, chunks.size()));
    const Result<Json> answer =
        request_json(client, Method::kPost, dry_run ? kDryRunPath : kImportPath, chunks[at]);
    if (!answer) return with_import_advice(answer.error());
    for (const Json& conflict : elements(value_at(*answer, "conflicts")))
      tally.conflicts.push_back(plain_text(conflict));
    if (!dry_run && !tally.conflicts.empty()) break;
    tally.added += integer_at(*answer, "added");
    tally.unchanged += integer_at(*answer, "unchanged");
  }
  return tally;
}

// Gives the tally, with what verification found amiss as its conflicts.
Result<Tally> import_and_verify(const Client& client, const std::vector<std::string>& chunks,
                                const Snapshot& snapshot) {
  Tally tally = TRY(send(client, chunks, false));
  if (!tally.conflicts.empty()) return tally;
  print_note("Verifying against a fresh export");
  tally.conflicts = snapshot.missing_from(TRY(fetch_export(client)).snapshot);
  return tally;
}

std::string summary_of(const Tally& tally, bool wrote) {
  const std::string added = count_of(tally.added, "record");
  const std::string conflicts = count_of(tally.conflicts.size(), "conflict");
  if (tally.conflicts.empty())
    return wrote ? fmt::format("Added {}; {} there already. Verified.", added, tally.unchanged)
                 : fmt::format("Would add {}; {} there already. Nothing was changed.", added,
                               tally.unchanged);
  if (!wrote) return fmt::format("Found {}. Nothing was changed.", conflicts);
  return fmt::format("Added {}, then found {}: was the registry written to meanwhile?", added,
                     conflicts);
}

}  // namespace

Result<Export> fetch_export(const Client& client) {
  Result<std::string> lines = client.request(Method::kGet, "/cadastre/export");
  if (!lines) return with_import_advice(lines.error());
  Result<Snapshot> snapshot = Snapshot::read(*lines);
  if (!snapshot) return at_place("the server's export", snapshot.error());
  return Export{std::move(*lines), std::move(*snapshot)};
}

Result<void> check_can_restore(const Client& client) {
  const Result<std::string> answer =
      client.request(Method::kPost, kDryRunPath, Snapshot().chunks(1).front());
  if (!answer) return with_import_advice(answer.error());
  return {};
}

Options restore_options() {
  return Options{{.name = "dry-run",
                  .help = "List the conflicts and change nothing",
                  .kind = Option::Kind::kFlag},
                 {.name = "chunk-bytes",
                  .value_name = "N",
                  .help = "The size of one request, which must be under the server's limit",
                  .kind = Option::Kind::kInteger,
                  .default_value = "4194304"}} +
         output_options();
}

Result<ExitStatus> restore(const Client& client, const Arguments& arguments,
                           const Snapshot& snapshot, const std::vector<std::string>& warnings) {
  if (arguments.integer("chunk-bytes") < 1) return bad_input("--chunk-bytes takes a number from 1");
  const std::vector<std::string> chunks = snapshot.chunks(arguments.integer("chunk-bytes"));
  Result<Tally> tally = TRY(send(client, chunks, true));
  const bool writes = !arguments.flag("dry-run") && tally->conflicts.empty();
  if (writes) tally = import_and_verify(client, chunks, snapshot);
  for (const std::string& warning : warnings) print_note("Warning: " + warning);
  if (!tally)
    return Error{tally.error().code,
                 tally.error().message +
                     "\nSome records may have been added. Run the command again to finish."};

  const std::vector<std::string>& conflicts = tally->conflicts;
  if (!wants_json(arguments))
    for (const std::string& conflict : conflicts)
      print_line(styled(Style::kRed, "Conflict: ") + harmless(conflict));
  print_outcome(arguments, summary_of(*tally, writes),
                {{"dryRun", !writes},
                 {"added", tally->added},
                 {"unchanged", tally->unchanged},
                 {"conflicts", Json::Array(conflicts.begin(), conflicts.end())},
                 {"verified", writes && conflicts.empty()},
                 {"warnings", Json::Array(warnings.begin(), warnings.end())}});
  return conflicts.empty() ? ExitStatus::kDone : ExitStatus::kDifferent;
}

}  // namespace cadastre::cli
