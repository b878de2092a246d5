#include "cli/manage/scope_settings.h"

#include <fmt/core.h>

#include "base/text.h"
#include "base/try.h"
#include "cli/connection.h"
#include "cli/files.h"
#include "cli/output.h"
#include "schema/level.h"

namespace cadastre::cli {
namespace {

using Kind = Option::Kind;

struct ConfigField {
  std::string member;
  Option option;
};

std::vector<ConfigField> config_fields() {
  const auto file = [](std::string name, std::string help) {
    return Option{.name = std::move(name), .value_name = "FILE", .help = std::move(help)};
  };
  return {
      {"compatibility",
       {.name = "compatibility",
        .value_name = "LEVEL",
        .help = "What a new version must be compatible with",
        .choices = level_names()}},
      {"compatibilityGroup",
       {.name = "compatibility-group",
        .value_name = "PROPERTY",
        .help = "Compare only versions that agree in this metadata property; '' clears it"}},
      {"compatibilityPolicy",
       {.name = "compatibility-policy",
        .value_name = "POLICY",
        .help = "How JSON Schemas are judged",
        .choices = {"strict", "lenient"}}},
      {"alias",
       {.name = "alias",
        .value_name = "SUBJECT",
        .help = "Make the subject another name for this one; '' clears it"}},
      {"normalize",
       {.name = "normalize",
        .help = "Normalize every schema; --normalize=false stops that",
        .kind = Kind::kFlag}},
      {"validateFields",
       {.name = "validate-fields", .help = "Refuse reserved field names", .kind = Kind::kFlag}},
      {"defaultMetadata", file("metadata-defaults", "Metadata that a schema's own overrides")},
      {"overrideMetadata", file("metadata-overrides", "Metadata that overrides a schema's own")},
      {"defaultRuleSet", file("ruleset-defaults", "Rules that a schema's own override")},
      {"overrideRuleSet", file("ruleset-overrides", "Rules that override a schema's own")},
  };
}

Result<Json> value_of(const Option& option, const Arguments& arguments) {
  const std::string& text = arguments.text(option.name);
  if (option.kind == Kind::kFlag) return Json(arguments.flag(option.name));
  if (text.empty()) return Json();
  if (option.value_name == "FILE") return read_json(text);
  return Json(option.choices.empty() ? text : to_upper(text));
}

Result<std::string> scope_path(const Arguments& arguments, std::string_view route) {
  if (!arguments.given("subject")) return std::string(route);
  // An unset shell variable must not turn a change to one subject into a change to all.
  if (arguments.text("subject").empty()) return bad_input("the subject's name is empty");
  return fmt::format("{}/{}", route, url_escape(arguments.text("subject")));
}

std::string scope_name(const Arguments& arguments) {
  if (arguments.given("subject")) return "subject " + quote(arguments.text("subject"));
  if (arguments.text("context").empty()) return "the top level";
  return "context " + quote(arguments.text("context"));
}

}  // namespace

Options scope_options() {
  return {{.name = "subject",
           .value_name = "SUBJECT",
           .help = "One subject, rather than the context or the top level"}};
}

Result<ExitStatus> describe_setting(const Arguments& arguments, std::string_view route) {
  const std::string path = TRY(scope_path(arguments, route)) + "?defaultToGlobal=true";
  return print_object(arguments, TRY(request_json(TRY(connect(arguments)), Method::kGet, path)));
}

Result<ExitStatus> delete_setting(const Arguments& arguments, std::string_view route) {
  const std::string path = TRY(scope_path(arguments, route));
  Json former = TRY(request_json(TRY(connect(arguments)), Method::kDelete, path));
  return print_outcome(arguments,
                       fmt::format("Deleted the {} of {}.", route.substr(1), scope_name(arguments)),
                       {{"deleted", std::move(former)}});
}

Result<ExitStatus> update_settings(const Arguments& arguments, Json config,
                                   const std::string& mode) {
  const Client client = TRY(connect(arguments));
  const bool has_config = !config.as_object().empty();
  // Apart, because either order can fail half way: a read-only scope refuses config.
  if (has_config && !mode.empty()) return bad_input("change the mode in a command of its own");
  if (!has_config && mode.empty())
    return bad_input("there is nothing to change. Give a setting, such as --compatibility full.");
  std::string path = TRY(scope_path(arguments, has_config ? "/config" : "/mode"));
  if (!has_config && arguments.flag("force")) path += "?force=true";
  const Json changes = has_config ? std::move(config) : Json::Object{{"mode", to_upper(mode)}};
  TRY(client.request(Method::kPut, path, changes.dump()));

  std::string listed;
  for (const auto& [name, value] : changes.as_object())
    listed += fmt::format("{}{} to {}", listed.empty() ? "" : ", ", name, value.dump());
  return print_outcome(arguments, fmt::format("Set {} for {}.", listed, scope_name(arguments)),
                       changes.as_object());
}

std::vector<std::string> level_names() {
  std::vector<std::string> names;
  for (int level = 0; level <= static_cast<int>(Level::kFullTransitive); ++level)
    names.push_back(to_lower(name_of(static_cast<Level>(level))));
  return names;
}

Options config_options() {
  Options options;
  for (const ConfigField& field : config_fields()) options.push_back(field.option);
  return options;
}

Result<Json> config_changes(const Arguments& arguments) {
  Json changes = Json::Object{};
  for (const auto& [name, option] : config_fields())
    if (arguments.given(option.name)) changes.set(name, TRY(value_of(option, arguments)));
  return changes;
}

Option mode_option() {
  return {.name = "mode",
          .value_name = "MODE",
          .help = "Which writes are taken",
          .choices = {"readwrite", "readonly", "readonly_override", "import", "forward"}};
}

Option force_import_option() {
  return {
      .name = "force", .help = "Enter import mode although there are schemas", .kind = Kind::kFlag};
}

}  // namespace cadastre::cli
