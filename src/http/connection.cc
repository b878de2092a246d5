#include "http/connection.h"

#include <fmt/core.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/write.hpp>

#include "http/request_reader.h"

namespace cadastre::http {
namespace {

namespace asio = boost::asio;
using boost::system::error_code;
using Socket = asio::basic_stream_socket<asio::ip::tcp, asio::io_context::executor_type>;
using TlsStream = asio::ssl::stream<Socket>;

constexpr std::string_view kContinue = "HTTP/1.1 100 Continue\r\n\r\n";

// Serves one client's requests in turn. At any time it waits for exactly one thing: an operation
// on its socket, or a deferred response. That is why it needs no reference count: it ends itself
// in the step that would have started the next wait.
template <typename Stream>
class StreamConnection final : public Connection, private Exchange {
  static constexpr bool kTls = std::is_same_v<Stream, TlsStream>;

  enum class State { kHandshaking, kIdle, kReceiving, kDeferred, kSending, kClosing };

 public:
  template <typename... StreamArguments>
  StreamConnection(LoopState& loop, std::string peer_address, StreamArguments&&... arguments)
      : loop_(loop),
        stream_(std::forward<StreamArguments>(arguments)...),
        reader_(loop.settings, loop.budget),
        peer_address_(std::move(peer_address)) {
    request.peer_address = peer_address_;
  }

  void start(LoopState::Connections::iterator place) {
    place_ = place;
    if constexpr (kTls) {
      enter(State::kHandshaking);
      stream_.async_handshake(TlsStream::server, [this](error_code error) { shook_hands(error); });
    } else {
      enter(State::kIdle);
      serve();
    }
  }

  void sweep() override {
    const ServerSettings& settings = loop_.settings;
    const bool idle = state_ == State::kIdle;
    const bool late =
        loop_.last_sweep - since_ >= (idle ? settings.idle_timeout : settings.request_timeout);
    error_code ignored;
    if (idle || state_ == State::kReceiving) {
      // Unlike closing, this spares a request that has just arrived, and allows a last word.
      if (late || (idle && loop_.stopping && socket().available(ignored) == 0))
        socket().cancel(ignored);
    } else if (late) {
      cut_off();
    }
  }

  bool cut_off() override { return state_ != State::kDeferred && close_socket(); }

 private:
  Socket& socket() {
    if constexpr (kTls) {
      return stream_.next_layer();
    } else {
      return stream_;
    }
  }

  void enter(State state) {
    state_ = state;
    since_ = loop_.next_sweep;
  }

  void shook_hands(const error_code& error)
    requires kTls
  {
    if (!error) {
      peer_certificate_ = peer_subject(stream_.native_handle());
      request.peer_certificate = peer_certificate_;
      enter(State::kIdle);
      return serve();
    }
    if (error.category() == asio::error::get_ssl_category() &&
        ERR_GET_REASON(error.value()) == SSL_R_HTTP_REQUEST) {
      write_refusal({ErrorCode::kBadInput, "This port serves TLS. Use https:// in the URL."});
      error_code ignored;
      socket().write_some(asio::buffer(loop_.writer.write(response, {}, output_)[0]), ignored);
    }
    linger();
  }

  // Answers the requests that have arrived, until it has to wait.
  void serve() {
    while (!reader_.empty()) {
      const Result<RequestReader::Progress> progress = reader_.parse();
      if (!progress) return refuse(progress.error());
      if (*progress == RequestReader::Progress::kNeedsBytes) break;
      if (*progress == RequestReader::Progress::kNeedsContinue) return invite_body();
      if (!handle() || !respond()) return;
    }
    receive();
  }

  void receive() {
    if (state_ == State::kIdle && !reader_.empty()) enter(State::kReceiving);
    const Result<std::span<char>> room = reader_.prepare();
    if (!room) return refuse(room.error());
    stream_.async_read_some(asio::buffer(room->data(), room->size()),
                            [this](const error_code& error, size_t count) {
                              if (!socket().is_open()) return end();
                              if (error) return stop_receiving(error);
                              reader_.commit(count);
                              serve();
                            });
  }

  void stop_receiving(const error_code& error) {
    if (error != asio::error::operation_aborted) return end();
    if (state_ == State::kIdle) return close();
    refuse({ErrorCode::kRequestTimeout,
            fmt::format("The request did not arrive in full within {} ms. Check its "
                        "Content-Length, or start the server with a larger --request-timeout.",
                        loop_.settings.request_timeout.count())});
  }

  void invite_body() {
    enter(State::kSending);
    asio::async_write(stream_, asio::buffer(kContinue), [this](const error_code& error, size_t) {
      if (error) return end();
      enter(State::kReceiving);
      receive();
    });
  }

  // False if the response was deferred.
  bool handle() {
    framing_ = reader_.describe(request);
    try {
      loop_.handler.handle(*this);
    } catch (const std::exception& exception) {
      failure_ = fmt::format("Internal error: {}", exception.what());
    } catch (...) {
      failure_ = "Internal error.";
    }
    return state_ != State::kDeferred;
  }

  std::shared_ptr<Exchange> defer() override {
    std::shared_ptr<Exchange> holder = holder_.lock();
    if (holder) return holder;
    // A handler may drop one result and then ask for another.
    ++deferrals_;
    state_ = State::kDeferred;
    holder.reset(static_cast<Exchange*>(this),
                 [this](Exchange*) { asio::post(loop_.io, [this] { resume(); }); });
    holder_ = holder;
    return holder;
  }

  void resume() {
    if (--deferrals_ > 0) return;
    holder_.reset();
    if (respond()) serve();
  }

  void write_refusal(const Error& error) {
    reset(response);
    try {
      loop_.handler.refuse(error, response);
    } catch (...) {
      reset(response);
      response.status = 500;
    }
  }

  // Where the next request would start is unknown, so the connection ends.
  void refuse(const Error& error) {
    framing_ = reader_.describe(request);
    framing_.keep_alive = false;
    more_may_arrive_ = true;
    write_refusal(error);
    respond();
  }

  // True if the response is sent and the next request may follow. Otherwise the connection is
  // waiting again, or has ended and must not be touched.
  bool respond() {
    if (!failure_.empty()) write_refusal({ErrorCode::kInternal, std::exchange(failure_, {})});
    if (loop_.stopping) framing_.keep_alive = false;
    ResponseWriter::Pieces pieces = loop_.writer.write(response, framing_, output_);
    if constexpr (!kTls) {
      // The socket nearly always has room, which saves a turn of the loop.
      if (pieces[1].empty() && pieces[2].empty()) {
        error_code left_to_the_next_write;
        pieces[0].remove_prefix(stream_.send(asio::buffer(pieces[0]), 0, left_to_the_next_write));
        if (pieces[0].empty()) return finish_exchange();
      }
    }
    enter(State::kSending);
    const std::array buffers = {asio::buffer(pieces[0]), asio::buffer(pieces[1]),
                                asio::buffer(pieces[2])};
    asio::async_write(stream_, buffers, [this](const error_code& error, size_t) {
      if (error || !socket().is_open()) return end();
      if (finish_exchange()) serve();
    });
    return false;
  }

  bool finish_exchange() {
    reset(response);
    loop_.connections.splice(loop_.connections.end(), loop_.connections, place_);
    if (!more_may_arrive_) reader_.next();
    if (framing_.keep_alive) {
      enter(State::kIdle);
      return true;
    }
    error_code ignored;
    more_may_arrive_ = more_may_arrive_ || !reader_.empty() || socket().available(ignored) > 0;
    close();
    return false;
  }

  void close() {
    enter(State::kClosing);
    reader_.abandon();
    const auto close_tcp = [this](const error_code&) { more_may_arrive_ ? linger() : end(); };
    if constexpr (kTls) {
      // Say goodbye without waiting for the client's.
      SSL_set_shutdown(stream_.native_handle(), SSL_RECEIVED_SHUTDOWN);
      stream_.async_shutdown(close_tcp);
    } else {
      close_tcp({});
    }
  }

  // Closing with input unread resets the connection, and the client may then never see our
  // answer. So its input is dropped until it closes or its time runs out.
  void linger() {
    enter(State::kClosing);
    error_code ignored;
    socket().shutdown(Socket::shutdown_send, ignored);
    discard_input();
  }

  void discard_input() {
    thread_local std::vector<char> discarded(64 << 10);
    socket().async_read_some(asio::buffer(discarded), [this](const error_code& error, size_t) {
      error ? end() : discard_input();
    });
  }

  bool close_socket() {
    if (!socket().is_open()) return false;
    --loop_.load;
    error_code ignored;
    socket().close(ignored);
    return true;
  }

  // Destroys this object.
  void end() {
    close_socket();
    loop_.connections.erase(place_);
  }

  LoopState& loop_;
  LoopState::Connections::iterator place_;
  Stream stream_;
  State state_ = State::kIdle;
  LoopState::Clock::time_point since_;
  RequestReader reader_;
  Framing framing_;
  std::string output_;
  // What the handler threw. It replaces the response only once no other thread can be writing it.
  std::string failure_;
  bool more_may_arrive_ = false;
  int deferrals_ = 0;
  std::weak_ptr<Exchange> holder_;
  const std::string peer_address_;
  std::string peer_certificate_;
};

template <typename Stream, typename... Arguments>
void start(LoopState& loop, Arguments&&... arguments) {
  auto owner =
      std::make_unique<StreamConnection<Stream>>(loop, std::forward<Arguments>(arguments)...);
  StreamConnection<Stream>& connection = *owner;
  connection.start(loop.connections.insert(loop.connections.end(), std::move(owner)));
}

}  // namespace

void open_connection(LoopState& loop, Accepted accepted, TlsSession session) {
  Socket socket(loop.io.get_executor());
  error_code error;
  // The protocol only labels the socket: nothing here depends on IPv4 or IPv6.
  socket.assign(asio::ip::tcp::v6(), accepted.socket, error);
  if (error) ::close(accepted.socket);
  if (!error) socket.non_blocking(true, error);
  if (error) {
    --loop.load;
  } else if (session) {
    start<TlsStream>(loop, std::move(accepted.peer_address), std::move(socket), session.release());
  } else {
    start<Socket>(loop, std::move(accepted.peer_address), std::move(socket));
  }
}

}  // namespace cadastre::http
