#include "cli/commands.h"

namespace cadastre::cli {

const Command& root_command() {
  static const Command root{
      .name = "cadastre",
      .summary = "A schema registry for Kafka, and its command line",
      .description =
          "Exit status: 0 done or compatible, 1 incompatible or different, 2 could not do it.",
      .examples = {{"Start a registry", "cadastre serve"},
                   {"Register a schema",
                    "cadastre schema create --subject orders-value --schema order.avsc"}},
      .options = {{.name = "version", .help = "Show the version", .kind = Option::Kind::kFlag}},
      .subcommands = {
          serve_command(),  registry_command(),   context_command(),       subject_command(),
          schema_command(), search_command(),     compatibility_command(), check_command(),
          plan_command(),   apply_command(),      config_command(),        mode_command(),
          encode_command(), decode_command(),     produce_command(),       consume_command(),
          export_command(), import_command(),     migrate_command(),       key_command(),
          grant_command(),  completion_command(), manual_command(),        complete_command(),
      }};
  return root;
}

}  // namespace cadastre::cli
