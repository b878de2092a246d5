#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>

#include "http/exchange.h"
#include "store/store.h"

namespace cadastre {

// Marks a write that a node has forwarded, and holds the address of the client that sent it.
inline constexpr std::string_view kForwardedHeader = "X-Cadastre-Forwarded";
// The subject of that client's certificate, in base64.
inline constexpr std::string_view kForwardedCertificateHeader = "X-Cadastre-Forwarded-Certificate";

struct ForwardingSettings {
  // How long a write waits for a leader, and then for its answer.
  std::chrono::milliseconds patience = std::chrono::seconds(20);
  // PEM files, for a leader that serves HTTPS. Without `ca_file`, the system's authorities count.
  std::string ca_file;
  std::string certificate_file;
  std::string key_file;
};

struct ForwardedWrite {
  std::shared_ptr<http::Exchange> exchange;
  // Whether doing it twice is the same as doing it once. Only then is it sent again after a leader
  // may have acted on it.
  bool repeatable = false;
  // Unless the leader's answer has been put in the response, one of these is called. They run on
  // the forwarder's thread, so they must not block.
  std::function<void()> run_here;
  std::function<void(const Error&)> refuse;
};

// Takes writes to the node that may write, and holds them while there is none. Safe to call from
// any thread.
class Forwarder {
 public:
  static std::unique_ptr<Forwarder> create(const Store& store, ForwardingSettings settings);
  // Refuses the writes that it still holds.
  virtual ~Forwarder() = default;

  // Does not block. A write that another node has forwarded goes back to it, never onwards.
  virtual void forward(ForwardedWrite write) = 0;
};

}  // namespace cadastre
