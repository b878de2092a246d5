#pragma once

#include <memory>
#include <string>
#include <vector>

#include "auth/authenticator.h"
#include "cluster/forwarder.h"
#include "http/exchange.h"
#include "registry/settings.h"
#include "store/store.h"

namespace cadastre::api {

struct ApiSettings {
  registry::RegistrySettings registry;
  ForwardingSettings forwarding;
  auth::AuthSettings auth;
  // Host names, besides loopback's, by which a server without authentication may be reached.
  std::vector<std::string> allowed_hosts;
  // Empty means standard error.
  std::string audit_log;
};

// Refuses a server that would be open to the network without having been asked to.
// Replays the store, and gives the handler that serves it. The handler owns the store; destroy it
// only after the HTTP server has stopped.
Result<std::unique_ptr<http::Handler>> start_api(std::unique_ptr<Store> store,
                                                 const ApiSettings& settings);

}  // namespace cadastre::api
