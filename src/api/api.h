#pragma once

#include <memory>

#include "cluster/forwarder.h"
#include "http/exchange.h"
#include "registry/settings.h"
#include "store/store.h"

namespace cadastre::api {

struct ApiSettings {
  registry::RegistrySettings registry;
  ForwardingSettings forwarding;
};

// Replays the store, and gives the handler that serves it. The handler owns the store; destroy it
// only after the HTTP server has stopped.
Result<std::unique_ptr<http::Handler>> start_api(std::unique_ptr<Store> store,
                                                 const ApiSettings& settings);

}  // namespace cadastre::api
