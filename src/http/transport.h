#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>

#include "http/descriptor.h"
#include "http/tls.h"

namespace cadastre::http {

// Bytes to be sent in order.
using Pieces = std::array<std::string_view, 3>;

// What came of an attempt at I/O.
enum class Step { kMoved, kBlocked, kEnded };

// A client's non-blocking socket, plain or under TLS. The calling thread must block SIGPIPE.
class Transport {
 public:
  enum class Handshake { kDone, kBlocked, kFailed, kPlainHttp };

  // Plain if `session` is null.
  Transport(Descriptor socket, TlsSession session);

  int socket() const { return socket_.get(); }

  // To be called on each edge-triggered event. Without one, read() makes no system call that
  // could only find the socket empty.
  void notice(bool input, bool hang_up) {
    hung_up_ = hung_up_ || hang_up;
    readable_ = readable_ || input || hang_up || tls_;
    emptied_by_tls_ = false;
  }
  bool readable() const { return readable_; }

  // After a failure, the transport is plain; after success, it must not be moved.
  Handshake shake_hands();
  // The subject of the client's verified certificate, or empty.
  std::string peer_certificate() const;

  Step read(std::span<char> room, size_t& count);
  // Removes what was sent from `pieces`; kMoved means that it was everything.
  Step write(Pieces& pieces);
  // Tells the client that nothing more will be sent. From then on, read() does not decrypt.
  void finish_writing();
  bool has_unread_input() const;

 private:
  Step tls_step(int result);
  Step write_plain(Pieces& pieces);

  Descriptor socket_;
  TlsSession tls_;
  bool readable_ = true;
  bool hung_up_ = false;
  bool emptied_by_tls_ = false;
};

}  // namespace cadastre::http
