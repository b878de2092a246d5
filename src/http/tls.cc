#include "http/tls.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <spdlog/spdlog.h>
#include <sys/stat.h>

#include <system_error>

#include "base/json.h"
#include "base/try.h"

namespace cadastre::http {
namespace {

using Context = std::unique_ptr<SSL_CTX, OpenSslDeleter>;

// Differs once the file is rewritten or replaced, or a link to it is pointed elsewhere.
std::string stamp_of(const std::string& path) {
  struct stat file {};
  if (::stat(path.c_str(), &file) != 0) return "absent;";
  return fmt::format("{} {} {}.{};", file.st_ino, file.st_size, file.st_ctim.tv_sec,
                     file.st_ctim.tv_nsec);
}

Error cannot_load(std::string_view what, const std::string& path, std::string_view expected) {
  const unsigned long first = ERR_get_error();
  ERR_clear_error();
  const char* reason = ERR_reason_error_string(first);
  const std::string cause = ERR_SYSTEM_ERROR(first)
                                ? std::system_category().message(ERR_GET_REASON(first))
                                : (reason != nullptr ? reason : "unknown cause");
  return {ErrorCode::kBadInput,
          fmt::format("cannot load the TLS {} {}: {}. It must be a PEM file that holds {}.", what,
                      quote(path), cause, expected)};
}

Result<void> ask_for_client_certificates(SSL_CTX* context, const TlsSettings& settings) {
  const char* path = settings.client_ca_file.c_str();
  if (SSL_CTX_load_verify_file(context, path) != 1)
    return cannot_load("client CA", settings.client_ca_file, "the issuers' certificates");
  SSL_CTX_set_client_CA_list(context, SSL_load_client_CA_file(path));
  const int required = settings.require_client_certificate ? SSL_VERIFY_FAIL_IF_NO_PEER_CERT : 0;
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER | required, nullptr);
  // Without one, OpenSSL fails every client that tries to resume a session.
  constexpr unsigned char kSessionContext[] = "cadastre";
  SSL_CTX_set_session_id_context(context, kSessionContext, sizeof kSessionContext);
  return {};
}

Result<Context> make_context(const TlsSettings& settings) {
  ERR_clear_error();
  Context owner(SSL_CTX_new(TLS_server_method()));
  SSL_CTX* context = owner.get();
  if (context == nullptr)
    return Error{ErrorCode::kInternal, "OpenSSL offers no TLS; check its configuration"};
  SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
  SSL_CTX_set_cipher_list(context, "ECDHE+AESGCM:ECDHE+CHACHA20");
  SSL_CTX_set_options(context, SSL_OP_NO_RENEGOTIATION);
  SSL_CTX_set_read_ahead(context, 1);
  SSL_CTX_set_mode(context, SSL_MODE_RELEASE_BUFFERS);
  // Clients resume by ticket, which costs the server no memory.
  SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
  // The default would wait for a passphrase on the terminal.
  SSL_CTX_set_default_passwd_cb(context, [](char*, int, int, void*) { return -1; });

  if (SSL_CTX_use_certificate_chain_file(context, settings.certificate_file.c_str()) != 1)
    return cannot_load("certificate", settings.certificate_file, "the server's certificate");
  if (SSL_CTX_use_PrivateKey_file(context, settings.key_file.c_str(), SSL_FILETYPE_PEM) != 1 ||
      SSL_CTX_check_private_key(context) != 1)
    return cannot_load("key", settings.key_file,
                       "the certificate's private key, without a passphrase");
  if (!settings.client_ca_file.empty()) TRY(ask_for_client_certificates(context, settings));
  return owner;
}

}  // namespace

void OpenSslDeleter::operator()(SSL* session) const { SSL_free(session); }
void OpenSslDeleter::operator()(SSL_CTX* context) const { SSL_CTX_free(context); }

Result<TlsCredentials> TlsCredentials::load(const TlsSettings& settings) {
  if (settings.certificate_file.empty() || settings.key_file.empty())
    return Error{ErrorCode::kBadInput, "TLS needs both a certificate file and a key file"};
  if (settings.require_client_certificate && settings.client_ca_file.empty())
    return Error{ErrorCode::kBadInput, "requiring client certificates needs a client CA file"};
  TlsCredentials credentials(settings);
  TRY(credentials.reload_if_changed());
  return credentials;
}

Result<void> TlsCredentials::reload_if_changed() {
  const std::string stamps = stamp_of(settings_.certificate_file) + stamp_of(settings_.key_file) +
                             stamp_of(settings_.client_ca_file);
  if (std::exchange(file_stamps_, stamps) == stamps) return {};
  const bool first = context_ == nullptr;
  context_ = TRY(make_context(settings_));
  if (!first) spdlog::info("reloaded the TLS certificate {}", quote(settings_.certificate_file));
  return {};
}

TlsSession TlsCredentials::new_session() {
  if (const Result<void> reloaded = reload_if_changed(); !reloaded)
    spdlog::warn("{} The previous one stays in use.", reloaded.error().message);
  return TlsSession(SSL_new(context_.get()));
}

std::string peer_subject(const SSL* session) {
  const X509* certificate = SSL_get0_peer_certificate(session);
  if (certificate == nullptr || SSL_get_verify_result(session) != X509_V_OK) return {};
  const std::unique_ptr<BIO, int (*)(BIO*)> text(BIO_new(BIO_s_mem()), BIO_free);
  if (!text || X509_NAME_print_ex(text.get(), X509_get_subject_name(certificate), 0,
                                  XN_FLAG_RFC2253 & ~ASN1_STRFLGS_ESC_MSB) <= 0)
    return {};
  char* data = nullptr;
  const long size = BIO_get_mem_data(text.get(), &data);
  return {data, static_cast<size_t>(size)};
}

}  // namespace cadastre::http
