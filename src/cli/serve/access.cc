#include "cli/serve/access.h"

#include "base/errors.h"
#include "base/text.h"
#include "base/try.h"
#include "cadastre/client.h"
#include "cli/files.h"

namespace cadastre::cli {
namespace {

constexpr size_t kShortestAdminSecret = 16;

Result<std::string> fetch(const std::string& url, const std::string& ca_file) {
  const size_t path = std::min(url.find('/', url.find("://") + 3), url.size());
  const Client client = TRY(Client::create({.urls = {url.substr(0, path)},
                                            .ca_file = ca_file,
                                            .connect_timeout = std::chrono::seconds(3),
                                            .timeout = std::chrono::seconds(5),
                                            .retries = 0,
                                            .max_answer_bytes = 1 << 20}));
  return client.request(Client::Method::kGet, path < url.size() ? url.substr(path) : "/");
}

Result<void> complete_oidc(auth::OidcSettings& oidc, const std::string& ca_file) {
  if (oidc.issuer.empty() != oidc.audience.empty() ||
      (oidc.issuer.empty() && !oidc.jwks_url.empty()))
    return bad_input("tokens need both --oidc-issuer and --oidc-audience");
  if (oidc.issuer.empty()) return {};
  oidc.fetch = [ca_file](const std::string& url) { return fetch(url, ca_file); };
  return auth::validate_key_source(oidc.jwks_url.empty() ? oidc.issuer : oidc.jwks_url);
}

}  // namespace

Result<void> complete_access_settings(ServeSettings& settings, bool loopback_only) {
  auth::AuthSettings& access = settings.api.auth;
  access.loopback_only = loopback_only;
  access.client_certificates = !settings.http.tls.client_ca_file.empty();
  for (const std::string& admin : access.admins)
    if (const Result<void> valid = auth::validate_grantee(admin); !valid)
      return at_place("admin", valid.error());
  if (!settings.admin_secret_file.empty()) {
    access.admin_secret = trim(TRY(read_text(settings.admin_secret_file)));
    if (access.admin_secret.size() < kShortestAdminSecret)
      return bad_input(
          settings.admin_secret_file +
          " must hold a secret of at least 16 characters; `openssl rand -hex 32` makes one");
  }
  return complete_oidc(access.oidc, settings.oidc_ca_file);
}

}  // namespace cadastre::cli
