#pragma once

#include <openssl/types.h>

#include <memory>
#include <string>

#include "cadastre/result.h"
#include "http/server.h"

namespace cadastre::http {

struct OpenSslDeleter {
  void operator()(SSL* session) const;
  void operator()(SSL_CTX* context) const;
};
using TlsSession = std::unique_ptr<SSL, OpenSslDeleter>;

// The server's certificate and key, kept in step with their files. For one thread.
class TlsCredentials {
 public:
  static Result<TlsCredentials> load(const TlsSettings& settings);

  // Reloads the files first if one has changed. If they do not load, as in the middle of a
  // renewal, it logs why and keeps the last that did. Null when memory has run out.
  TlsSession new_session();

 private:
  explicit TlsCredentials(TlsSettings settings) : settings_(std::move(settings)) {}
  Result<void> reload_if_changed();

  TlsSettings settings_;
  std::string file_stamps_;
  std::unique_ptr<SSL_CTX, OpenSslDeleter> context_;
};

// The subject of the client's verified certificate, such as "CN=orders,O=Shop", or empty.
std::string peer_subject(const SSL* session);

}  // namespace cadastre::http
