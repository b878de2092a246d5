#include "http/listener.h"

#include <netdb.h>
#include <netinet/tcp.h>
#include <spdlog/spdlog.h>
#include <sys/socket.h>

#include <system_error>
#include <thread>

#include "base/json.h"
#include "base/text.h"
#include "base/try.h"

namespace cadastre::http {
namespace {

using Addresses = std::unique_ptr<addrinfo, void (*)(addrinfo*)>;

constexpr auto kAcceptRetryDelay = std::chrono::milliseconds(20);

struct SocketAddress {
  sockaddr_storage storage{};
  socklen_t size = sizeof storage;

  sockaddr* get() { return reinterpret_cast<sockaddr*>(&storage); }

  // An IPv4 client of an IPv6 socket is named by its IPv4 address.
  std::string host() {
    constexpr std::string_view kMapped = "::ffff:";
    char buffer[NI_MAXHOST] = "";
    ::getnameinfo(get(), size, buffer, sizeof buffer, nullptr, 0, NI_NUMERICHOST);
    const std::string_view text = buffer;
    const bool mapped = text.starts_with(kMapped) && text.find('.') != std::string_view::npos;
    return std::string(text.substr(mapped ? kMapped.size() : 0));
  }

  std::string host_and_port() {
    char port[NI_MAXSERV] = "";
    ::getnameinfo(get(), size, nullptr, 0, port, sizeof port, NI_NUMERICSERV);
    const std::string name = host();
    return (name.find(':') == std::string::npos ? name : '[' + name + ']') + ':' + port;
  }
};

Error cannot_listen(std::string_view address, std::string_view cause) {
  return {ErrorCode::kBadInput, fmt::format("cannot listen on {}: {}", quote(address), cause)};
}

Result<Addresses> resolve(std::string_view address) {
  const size_t colon = address.rfind(':');
  std::string_view host = address.substr(0, colon);
  const std::string port(address.substr(colon + 1));
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  if (bracketed) host = host.substr(1, host.size() - 2);
  if (colon == std::string_view::npos || host.empty() || !parse_number<uint16_t>(port) ||
      (!bracketed && host.find(':') != std::string_view::npos))
    return cannot_listen(address,
                         "write HOST:PORT with a port up to 65535, such as 127.0.0.1:8081, "
                         "0.0.0.0:8081 or [::1]:8081");

  const addrinfo hints{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int error = ::getaddrinfo(std::string(host).c_str(), port.c_str(), &hints, &found))
    return cannot_listen(address, ::gai_strerror(error));
  return Addresses(found, ::freeaddrinfo);
}

// "localhost" often resolves to ::1 first, which clients of 127.0.0.1 could not reach.
const addrinfo& preferring_ipv4(const addrinfo& first) {
  for (const addrinfo* entry = &first; entry != nullptr; entry = entry->ai_next)
    if (entry->ai_family == AF_INET) return *entry;
  return first;
}

std::string explain_bind_failure(int error) {
  std::string cause = std::system_category().message(error);
  if (error == EADDRINUSE) cause += ". Stop the program that uses the port, or change --listen.";
  if (error == EADDRNOTAVAIL) cause += ". Give --listen an address of this machine.";
  if (error == EACCES) cause += ". Give --listen a port above 1023.";
  return cause;
}

void set_option(int socket, int level, int option, int value) {
  ::setsockopt(socket, level, option, &value, sizeof value);
}

}  // namespace

Result<std::unique_ptr<Listener>> Listener::bind(std::string_view address) {
  const Addresses addresses = TRY(resolve(address));
  const addrinfo& chosen = preferring_ipv4(*addresses);
  const int socket = ::socket(chosen.ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (socket < 0) return cannot_listen(address, explain_bind_failure(errno));
  auto listener = std::make_unique<Listener>(Descriptor(socket));

  // Allows a restart while old connections linger, but not a second listener.
  set_option(socket, SOL_SOCKET, SO_REUSEADDR, 1);
  // Accepted sockets inherit it.
  set_option(socket, IPPROTO_TCP, TCP_NODELAY, 1);
  if (chosen.ai_family == AF_INET6) set_option(socket, IPPROTO_IPV6, IPV6_V6ONLY, 0);

  SocketAddress bound;
  if (::bind(socket, chosen.ai_addr, chosen.ai_addrlen) != 0 || ::listen(socket, SOMAXCONN) != 0 ||
      ::getsockname(socket, bound.get(), &bound.size) != 0)
    return cannot_listen(address, explain_bind_failure(errno));
  listener->address_ = bound.host_and_port();
  return listener;
}

bool Listener::loopback_only() const {
  return address_.starts_with("127.") || address_.starts_with("[::1]:");
}

std::optional<Accepted> Listener::accept() {
  bool warned = false;
  while (!stopped_) {
    SocketAddress peer;
    const int socket =
        ::accept4(socket_.get(), peer.get(), &peer.size, SOCK_CLOEXEC | SOCK_NONBLOCK);
    if (socket >= 0) return Accepted{Descriptor(socket), peer.host()};
    const int error = errno;
    if (stopped_ || error == EINTR || error == ECONNABORTED) continue;
    if (!std::exchange(warned, true))
      spdlog::warn("cannot accept connections for now: {}", std::system_category().message(error));
    std::this_thread::sleep_for(kAcceptRetryDelay);
  }
  return std::nullopt;
}

void Listener::stop() {
  stopped_ = true;
  ::shutdown(socket_.get(), SHUT_RDWR);  // Wakes accept().
}

}  // namespace cadastre::http
