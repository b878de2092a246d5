#pragma once

#include <string_view>

#include "base/json.h"
#include "cadastre/client.h"
#include "cli/command.h"

namespace cadastre::cli {

using Method = Client::Method;

// What a command's requests address. Each level adds an option to those before it.
enum class Reach { kServer, kRegistry, kContext };

// --url, credentials, TLS and patience, with --registry and --context as `reach` needs.
Options connection_options(Reach reach = Reach::kContext);
Result<Client> connect(const Arguments& arguments, Reach reach = Reach::kContext);

// The same for a second registry: --from, and credentials and TLS under --from-*. It shares only
// the patience of the first.
Options source_options();
Result<Client> connect_to_source(const Arguments& arguments);

Result<Json> request_json(const Client& client, Method method, std::string_view path,
                          std::string_view body = {});
// Whether the registry does not know the route at all, as others do not know ours.
bool lacks_route(const Error& error);

}  // namespace cadastre::cli
