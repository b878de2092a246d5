#pragma once

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <functional>
#include <mutex>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

namespace cadastre {

// A loopback HTTP server that answers as a test tells it to, wrongly if need be.
class ScriptedServer {
 public:
  struct Request {
    std::string line;  // "GET /subjects"
    std::string head;
    std::string body;
  };
  struct Reply {
    int status = 200;
    std::string body = {};
  };
  static constexpr int kHangUp = -1;
  static constexpr int kStaySilent = -2;
  using Script = std::function<Reply(const Request&)>;

  explicit ScriptedServer(Script script) : script_(std::move(script)) {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    if (bind(listener_, generic, size) || listen(listener_, 64) ||
        getsockname(listener_, generic, &size))
      throw std::runtime_error("cannot listen on loopback");
    address_ = "127.0.0.1:" + std::to_string(ntohs(address.sin_port));
    acceptor_ = std::thread([this] { accept_all(); });
  }
  ScriptedServer(int status, const std::string& body)
      : ScriptedServer([=](const Request&) {
          return Reply{status, body};
        }) {}

  ~ScriptedServer() {
    refuse_connections();
    for (const int socket : sockets_) shutdown(socket, SHUT_RDWR);
    for (std::thread& thread : threads_) thread.join();
    for (const int socket : sockets_) close(socket);
    close(listener_);
  }

  void refuse_connections() {
    shutdown(listener_, SHUT_RDWR);
    if (acceptor_.joinable()) acceptor_.join();
  }

  const std::string& address() const { return address_; }
  std::string url() const { return "http://" + address_; }
  std::vector<Request> requests() const {
    const std::lock_guard lock(mutex_);
    return requests_;
  }
  size_t connections() const {
    const std::lock_guard lock(mutex_);
    return sockets_.size();
  }

 private:
  void accept_all() {
    for (int socket; (socket = accept(listener_, nullptr, nullptr)) >= 0;) {
      const std::lock_guard lock(mutex_);
      sockets_.push_back(socket);
      threads_.emplace_back([this, socket] {
        while (answer_one(socket)) continue;
        shutdown(socket, SHUT_RDWR);
      });
    }
  }

  bool answer_one(int socket) {
    Request request;
    for (char c; !request.head.ends_with("\r\n\r\n"); request.head += c)
      if (recv(socket, &c, 1, 0) != 1) return false;
    request.line = request.head.substr(0, request.head.find(" HTTP/"));
    constexpr std::string_view kLength = "Content-Length: ";
    if (const size_t at = request.head.find(kLength); at != std::string::npos)
      request.body.resize(std::stoul(request.head.substr(at + kLength.size())));
    if (!request.body.empty()) recv(socket, request.body.data(), request.body.size(), MSG_WAITALL);
    {
      const std::lock_guard lock(mutex_);
      requests_.push_back(request);
    }
    const auto [status, body] = script_(request);
    if (status < 0) return status == kStaySilent;
    const std::string text = "HTTP/1.1 " + std::to_string(status) + " -\r\n" +
                             std::string(kLength) + std::to_string(body.size()) + "\r\n\r\n" + body;
    return send(socket, text.data(), text.size(), MSG_NOSIGNAL) > 0;
  }

  const Script script_;
  const int listener_ = socket(AF_INET, SOCK_STREAM, 0);
  std::string address_;
  std::thread acceptor_;
  mutable std::mutex mutex_;
  std::vector<int> sockets_;
  std::vector<std::thread> threads_;
  std::vector<Request> requests_;
};

}  // namespace cadastre
