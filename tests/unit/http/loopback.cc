#include "loopback.h"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <unistd.h>

#include <csignal>
#include <stdexcept>

#include "base/digest.h"
#include "http/tls.h"

namespace cadastre::http {
namespace {

constexpr std::chrono::seconds kPatience{30};

template <typename T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

Owned<BIO> open_file(const std::string& path, const char* mode) {
  return {BIO_new_file(path.c_str(), mode), BIO_free_all};
}

}  // namespace

void TestHandler::handle(Exchange& exchange) {
  const Request& request = exchange.request;
  Response& response = exchange.response;
  response.content_type = "text/plain";
  response.body.append(name_of(request.method)).append(" ").append(request.target).append(" ");
  response.tail = request.body;
  if (request.target == "/empty") response.status = 204;
  if (request.target == "/note") response.add_header("Note", "a\r\nSet-Cookie: b");
  if (request.target == "/header") response.body = request.header("x-color");
  if (request.target == "/peer") response.body = request.peer_address;
  if (request.target == "/certificate") response.body = request.peer_certificate;
  if (request.target == "/large") {
    const auto text = std::make_shared<const std::string>(kLargeTail, 'x');
    response.tail = *text;
    response.tail_owner = text;
  }
  if (request.target.starts_with("/defer/dropped")) {
    exchange.defer();
    exchange.defer();
  }
  if (request.target == "/defer") {
    const std::lock_guard lock(mutex_);
    deferred_.push_back(exchange.defer());
    arrived_.notify_all();
  }
  if (request.target.ends_with("/throw")) throw std::runtime_error("out of order");
}

void TestHandler::refuse(const Error& error, Response& response) {
  response.status = static_cast<int>(error.code);
  response.body += error.message;
}

std::shared_ptr<Exchange> TestHandler::take_deferred() {
  std::unique_lock lock(mutex_);
  if (!arrived_.wait_for(lock, kPatience, [this] { return !deferred_.empty(); }))
    throw std::runtime_error("no request was deferred");
  std::shared_ptr<Exchange> exchange = std::move(deferred_.front());
  deferred_.pop_front();
  return exchange;
}

Certificates::Certificates()
    : folder_(std::filesystem::temp_directory_path() / ("cadastre-tls-" + random_uuid())) {
  std::filesystem::create_directory(folder_);
  issue("ca", "Test CA", "ca");
}

void Certificates::issue(const std::string& name, const std::string& common_name,
                         const std::string& issuer) {
  const Owned<EVP_PKEY> key(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"), EVP_PKEY_free);
  PEM_write_bio_PrivateKey(open_file(path(name + ".key"), "w").get(), key.get(), nullptr, nullptr,
                           0, nullptr, nullptr);

  const Owned<X509> owner(X509_new(), X509_free);
  X509* certificate = owner.get();
  X509_gmtime_adj(X509_getm_notBefore(certificate), -3600);
  X509_gmtime_adj(X509_getm_notAfter(certificate), 3600);
  X509_set_pubkey(certificate, key.get());
  X509_NAME_add_entry_by_txt(X509_get_subject_name(certificate), "CN", MBSTRING_UTF8,
                             reinterpret_cast<const unsigned char*>(common_name.c_str()), -1, -1,
                             0);

  const Owned<X509> signer(
      PEM_read_bio_X509(open_file(path(issuer + ".crt"), "a+").get(), nullptr, nullptr, nullptr),
      X509_free);
  const Owned<EVP_PKEY> signing_key(
      PEM_read_bio_PrivateKey(open_file(path(issuer + ".key"), "r").get(), nullptr, nullptr,
                              nullptr),
      EVP_PKEY_free);
  X509_set_issuer_name(certificate,
                       X509_get_subject_name(name == issuer ? certificate : signer.get()));
  X509_sign(certificate, signing_key.get(), EVP_sha256());
  PEM_write_bio_X509(open_file(path(name + ".crt"), "w").get(), certificate);
}

TlsSettings Certificates::for_server() {
  issue("server", "first", "ca");
  return {.certificate_file = path("server.crt"), .key_file = path("server.key")};
}

std::string Reply::header(const std::string& name) const {
  const size_t line = head.find("\r\n" + name + ": ");
  if (line == std::string::npos) return "absent";
  const size_t value = line + name.size() + 4;
  return head.substr(value, head.find("\r\n", value) - value);
}

Client::Client(const std::string& url, const Certificates* certificates,
               const std::string& identity)
    : socket_(::socket(AF_INET, SOCK_STREAM, 0)) {
  // The client's own writes may raise it; one that the server's raise must still end the tests.
  thread_local bool is_client_thread = false;
  is_client_thread = true;
  std::signal(SIGPIPE, [](int) {
    if (!is_client_thread) std::abort();
  });
  const timeval patience{kPatience.count(), 0};
  const int on = 1;
  ::setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  ::setsockopt(socket_, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  const sockaddr_in address{.sin_family = AF_INET,
                            .sin_port = htons(std::stoi(url.substr(url.rfind(':') + 1))),
                            .sin_addr = {htonl(INADDR_LOOPBACK)}};
  if (::connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    ::close(socket_);
    throw std::runtime_error("cannot connect");
  }
  if (certificates == nullptr) return;

  const Owned<SSL_CTX> context(SSL_CTX_new(TLS_client_method()), SSL_CTX_free);
  SSL_CTX_load_verify_file(context.get(), certificates->path("ca.crt").c_str());
  SSL_CTX_set_verify(context.get(), SSL_VERIFY_PEER, nullptr);
  if (!identity.empty()) {
    SSL_CTX_use_certificate_chain_file(context.get(),
                                       certificates->path(identity + ".crt").c_str());
    SSL_CTX_use_PrivateKey_file(context.get(), certificates->path(identity + ".key").c_str(),
                                SSL_FILETYPE_PEM);
  }
  tls_ = SSL_new(context.get());
  SSL_set_fd(tls_, socket_);
  SSL_connect(tls_);
}

Client::~Client() {
  SSL_free(tls_);
  ::close(socket_);
}

bool Client::send(std::string_view bytes) {
  const ssize_t sent = tls_ ? SSL_write(tls_, bytes.data(), static_cast<int>(bytes.size()))
                            : ::write(socket_, bytes.data(), bytes.size());
  return sent == std::ssize(bytes);
}

void Client::finish_sending() { ::shutdown(socket_, SHUT_WR); }

bool Client::read_more() {
  char buffer[64 << 10];
  errno = 0;
  const ssize_t count =
      tls_ ? SSL_read(tls_, buffer, sizeof buffer) : ::read(socket_, buffer, sizeof buffer);
  if (count <= 0 && errno == EAGAIN) throw std::runtime_error("the server is silent");
  ERR_clear_error();
  if (count > 0) received_.append(buffer, count);
  return count > 0;
}

Reply Client::receive(bool with_body) {
  while (received_.find("\r\n\r\n") == std::string::npos)
    if (!read_more()) return {};
  Reply reply{.head = received_.substr(0, received_.find("\r\n\r\n") + 4)};
  const size_t length = with_body ? std::atol(reply.header("Content-Length").c_str()) : 0;
  while (received_.size() < reply.head.size() + length)
    if (!read_more()) return {};
  reply.status = std::stoi(reply.head.substr(std::string_view("HTTP/1.1 ").size()));
  reply.body = received_.substr(reply.head.size(), length);
  received_.erase(0, reply.head.size() + length);
  return reply;
}

Reply Client::ask(std::string_view request) { return send(request) ? receive() : Reply{}; }

size_t Client::drain() {
  while (read_more()) continue;
  return std::exchange(received_, {}).size();
}

std::string Client::server_subject() const { return peer_subject(tls_); }

}  // namespace cadastre::http
