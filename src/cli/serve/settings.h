#pragma once

#include <string>

#include "api/api.h"
#include "cli/command.h"
#include "http/server.h"
#include "store/open.h"

namespace cadastre::cli {

struct ServeSettings {
  http::ServerSettings http;
  StoreSettings store;
  api::ApiSettings api;
  std::string admin_secret_file;
  std::string oidc_ca_file;
  std::string log_format = "text";
  std::string log_level = "info";
};

// Each setting is declared once, and is thereby a flag, a CADASTRE_* variable and a TOML key.
Options serve_options();

// A flag beats a variable, which beats the file that --config names.
Result<ServeSettings> read_serve_settings(Arguments arguments);

}  // namespace cadastre::cli
