#pragma once

#include <openssl/types.h>

#include <condition_variable>
#include <deque>
#include <filesystem>
#include <memory>
#include <mutex>
#include <string>

#include "http/server.h"

// A real server with a small handler, a client that sends exact bytes, and certificates for both.
namespace cadastre::http {

// Answers "METHOD TARGET BODY", except on the few paths that tests ask for by name.
class TestHandler final : public Handler {
 public:
  static constexpr size_t kLargeTail = 24 << 20;

  void handle(Exchange& exchange) override;
  void refuse(const Error& error, Response& response) override;
  // Waits for a request to /defer.
  std::shared_ptr<Exchange> take_deferred();

 private:
  std::mutex mutex_;
  std::condition_variable arrived_;
  std::deque<std::shared_ptr<Exchange>> deferred_;
};

// A temporary folder of PEM files.
class Certificates {
 public:
  Certificates();
  ~Certificates() { std::filesystem::remove_all(folder_); }

  // Writes NAME.crt and NAME.key, signed by the files of `issuer`, which may be NAME itself.
  void issue(const std::string& name, const std::string& common_name, const std::string& issuer);
  std::string path(const std::string& file) const { return folder_ / file; }
  // The server's files, signed by "ca".
  TlsSettings for_server();

 private:
  std::filesystem::path folder_;
};

struct Reply {
  int status = 0;  // 0 if the connection ended first.
  std::string head;
  std::string body;

  std::string header(const std::string& name) const;
};

// Throws if the server is silent for a long time.
class Client {
 public:
  // Speaks TLS if `certificates` is set, and then shows the certificate named `identity`.
  explicit Client(const std::string& url, const Certificates* certificates = nullptr,
                  const std::string& identity = "");
  Client(const Client&) = delete;
  ~Client();

  bool send(std::string_view bytes);
  void finish_sending();
  Reply receive(bool with_body = true);
  Reply ask(std::string_view request);
  Reply get(const std::string& target) { return ask("GET " + target + " HTTP/1.1\r\n\r\n"); }
  // True if the connection ends without another byte.
  bool closed() { return received_.empty() && !read_more(); }
  // Reads to the end of the connection, and gives the number of bytes.
  size_t drain();
  std::string server_subject() const;

 private:
  bool read_more();

  int socket_;
  SSL* tls_ = nullptr;
  std::string received_;
};

}  // namespace cadastre::http
