#include "http/transport.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>

namespace cadastre::http {
namespace {

ssize_t send_pieces(int socket, const Pieces& pieces) {
  if (pieces[1].empty() && pieces[2].empty())
    return ::send(socket, pieces[0].data(), pieces[0].size(), 0);
  std::array<iovec, std::tuple_size_v<Pieces>> parts;
  std::ranges::transform(pieces, parts.begin(), [](std::string_view piece) {
    return iovec{const_cast<char*>(piece.data()), piece.size()};
  });
  const msghdr message{.msg_iov = parts.data(), .msg_iovlen = parts.size()};
  return ::sendmsg(socket, &message, 0);
}

// Called by OpenSSL around its system calls. A short read has emptied the socket.
long note_short_read(BIO* socket, int operation, const char*, size_t asked, int, long, int result,
                     size_t* received) {
  if (operation == (BIO_CB_READ | BIO_CB_RETURN))
    *reinterpret_cast<bool*>(BIO_get_callback_arg(socket)) = result > 0 && *received < asked;
  return result;
}

// OpenSSL's errors queue up per thread, and an old one would be taken for the next call's.
void forget_tls_errors() {
  if (ERR_peek_error() != 0) ERR_clear_error();
}

}  // namespace

Transport::Transport(Descriptor socket, TlsSession session)
    : socket_(std::move(socket)), tls_(std::move(session)) {
  if (tls_) SSL_set_fd(tls_.get(), socket_.get());
}

Step Transport::tls_step(int result) {
  if (result > 0) return Step::kMoved;
  const int error = SSL_get_error(tls_.get(), result);
  return error == SSL_ERROR_WANT_READ || error == SSL_ERROR_WANT_WRITE ? Step::kBlocked
                                                                       : Step::kEnded;
}

Transport::Handshake Transport::shake_hands() {
  if (!tls_) return Handshake::kDone;
  forget_tls_errors();
  const Step step = tls_step(SSL_accept(tls_.get()));
  if (step == Step::kMoved) {
    BIO_set_callback_arg(SSL_get_rbio(tls_.get()), reinterpret_cast<char*>(&emptied_by_tls_));
    BIO_set_callback_ex(SSL_get_rbio(tls_.get()), note_short_read);
    return Handshake::kDone;
  }
  if (step == Step::kBlocked) return Handshake::kBlocked;
  const bool plain_http = ERR_GET_REASON(ERR_peek_error()) == SSL_R_HTTP_REQUEST;
  tls_.reset();
  return plain_http ? Handshake::kPlainHttp : Handshake::kFailed;
}

std::string Transport::peer_certificate() const { return tls_ ? peer_subject(tls_.get()) : ""; }

Step Transport::read(std::span<char> room, size_t& count) {
  if (!readable_) return Step::kBlocked;
  if (tls_) {
    forget_tls_errors();
    const Step step = tls_step(SSL_read_ex(tls_.get(), room.data(), room.size(), &count));
    readable_ =
        step == Step::kMoved && (!emptied_by_tls_ || hung_up_ || SSL_has_pending(tls_.get()));
    return step;
  }
  const ssize_t received = ::recv(socket(), room.data(), room.size(), 0);
  // A short read has emptied the socket, except of an end that was announced already.
  readable_ = received == std::ssize(room) || hung_up_;
  if (received <= 0) return received < 0 && errno == EAGAIN ? Step::kBlocked : Step::kEnded;
  count = received;
  return Step::kMoved;
}

Step Transport::write(Pieces& pieces) {
  if (!tls_) return write_plain(pieces);
  for (std::string_view& piece : pieces) {
    if (piece.empty()) continue;
    forget_tls_errors();
    size_t whole_piece = 0;
    const Step step = tls_step(SSL_write_ex(tls_.get(), piece.data(), piece.size(), &whole_piece));
    if (step != Step::kMoved) return step;
    piece = {};
  }
  return Step::kMoved;
}

Step Transport::write_plain(Pieces& pieces) {
  while (!std::ranges::all_of(pieces, &std::string_view::empty)) {
    ssize_t sent = send_pieces(socket(), pieces);
    if (sent < 0) return errno == EAGAIN ? Step::kBlocked : Step::kEnded;
    for (std::string_view& piece : pieces) {
      const ssize_t part = std::min(sent, std::ssize(piece));
      piece.remove_prefix(part);
      sent -= part;
    }
  }
  return Step::kMoved;
}

void Transport::finish_writing() {
  if (tls_) SSL_shutdown(tls_.get());
  tls_.reset();
  ::shutdown(socket(), SHUT_WR);
}

bool Transport::has_unread_input() const {
  char byte = 0;
  return ::recv(socket(), &byte, 1, MSG_PEEK) > 0;
}

}  // namespace cadastre::http
