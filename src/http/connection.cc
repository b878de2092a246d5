#include "http/connection.h"

#include <fmt/core.h>

#include <vector>

namespace cadastre::http {
namespace {

// A client that never pauses gives way to the others after this many steps.
constexpr int kStepsPerTurn = 64;

}  // namespace

Connection::Connection(LoopState& loop, Transport transport, std::string peer_address)
    : loop_(loop),
      transport_(std::move(transport)),
      since_(loop.next_sweep),
      reader_(loop.settings, loop.budgets.requests),
      peer_address_(std::move(peer_address)) {
  request.peer_address = peer_address_;
}

Step Connection::advance() {
  Step last = Step::kMoved;
  for (int steps = 0; steps < kStepsPerTurn && last == Step::kMoved; ++steps) last = step();
  return last;
}

Step Connection::resume() {
  if (--deferrals_ > 0) return Step::kBlocked;
  holder_.reset();
  respond();
  return advance();
}

Step Connection::sweep(LoopState::Clock::time_point now) {
  const ServerSettings& settings = loop_.settings;
  if (state_ == State::kIdle) {
    const bool due = loop_.stopping || now - since_ >= settings.idle_timeout;
    const bool request_waits = due && (!reader_.empty() || transport_.has_unread_input());
    return due && !request_waits ? close(false) : Step::kBlocked;
  }
  if (with_handler() || now - since_ < settings.request_timeout) return Step::kBlocked;
  if (state_ != State::kReceiving) return Step::kEnded;
  return refuse(
      {ErrorCode::kRequestTimeout,
       fmt::format("The request did not arrive in full within {} ms. Check its "
                   "Content-Length, or start the server with a larger --request-timeout-seconds.",
                   settings.request_timeout.count())});
}

void Connection::enter(State state) {
  state_ = state;
  since_ = loop_.next_sweep;
}

Step Connection::step() {
  switch (state_) {
    case State::kHandshaking:
      return shake_hands();
    case State::kIdle:
    case State::kReceiving:
      return receive();
    case State::kInviting:
    case State::kSending:
      return send();
    case State::kLingering:
      return discard_input();
    case State::kDeferred:
      break;
  }
  return Step::kBlocked;
}

Step Connection::shake_hands() {
  switch (transport_.shake_hands()) {
    case Transport::Handshake::kBlocked:
      return Step::kBlocked;
    case Transport::Handshake::kFailed:
      return close(true);
    case Transport::Handshake::kPlainHttp:
      return refuse({ErrorCode::kBadInput, "This port serves TLS. Use https:// in the URL."});
    case Transport::Handshake::kDone:
      break;
  }
  peer_certificate_ = transport_.peer_certificate();
  request.peer_certificate = peer_certificate_;
  enter(State::kIdle);
  return Step::kMoved;
}

Step Connection::receive() {
  if (reader_.empty()) return read();
  const Result<RequestReader::Progress> progress = reader_.parse();
  if (!progress) return refuse(progress.error());
  switch (*progress) {
    case RequestReader::Progress::kComplete:
      return handle();
    case RequestReader::Progress::kNeedsContinue:
      unsent_ = {"HTTP/1.1 100 Continue\r\n\r\n"};
      enter(State::kInviting);
      return Step::kMoved;
    case RequestReader::Progress::kNeedsBytes:
      break;
  }
  if (state_ == State::kIdle && !reader_.empty()) enter(State::kReceiving);
  return read();
}

Step Connection::read() {
  if (!transport_.readable()) return Step::kBlocked;
  const Result<std::span<char>> room = reader_.prepare();
  if (!room) return refuse(room.error());
  size_t count = 0;
  const Step step = transport_.read(*room, count);
  reader_.commit(count);
  return step;
}

Step Connection::handle() {
  framing_ = reader_.describe(request);
  try {
    loop_.handler.handle(*this);
  } catch (const std::exception& exception) {
    failure_ = fmt::format("Internal error: {}", exception.what());
  } catch (...) {
    failure_ = "Internal error.";
  }
  return with_handler() ? Step::kBlocked : respond();
}

std::shared_ptr<Exchange> Connection::defer() {
  std::shared_ptr<Exchange> holder = holder_.lock();
  if (holder) return holder;
  // A handler may drop one result and then ask for another.
  ++deferrals_;
  state_ = State::kDeferred;
  holder.reset(static_cast<Exchange*>(this), [this](Exchange*) { loop_.resume_soon(*this); });
  holder_ = holder;
  return holder;
}

void Connection::write_refusal(const Error& error) {
  reset(response);
  try {
    loop_.handler.refuse(error, response);
  } catch (...) {
    reset(response);
    response.status = 500;
  }
}

// Where the next request would start is unknown, so the connection ends.
Step Connection::refuse(const Error& error) {
  framing_ = reader_.describe(request);
  refused_ = true;
  write_refusal(error);
  return respond();
}

Step Connection::respond() {
  if (!failure_.empty()) write_refusal({ErrorCode::kInternal, std::exchange(failure_, {})});
  if (!answer_share_.resize(response.body.size()) && !response.reports_a_change)
    write_refusal(
        {ErrorCode::kUnavailable,
         fmt::format("The large answers that clients have yet to take fill the limit of {} bytes. "
                     "Try again, or start the server with a larger --max-buffered-bytes.",
                     loop_.settings.max_buffered_bytes)});
  if (refused_ || loop_.stopping) framing_.keep_alive = false;
  unsent_ = loop_.writer.write(response, framing_, output_);
  enter(State::kSending);
  return Step::kMoved;
}

Step Connection::send() {
  if (const Step step = transport_.write(unsent_); step != Step::kMoved) return step;
  if (state_ == State::kInviting) {
    enter(State::kReceiving);
    return Step::kMoved;
  }
  reset(response);
  answer_share_.resize(0);
  loop_.connections.splice(loop_.connections.end(), loop_.connections, place);
  if (refused_) return close(true);
  reader_.next();
  if (!framing_.keep_alive) return close(!reader_.empty() || transport_.has_unread_input());
  enter(State::kIdle);
  return Step::kMoved;
}

// Closing with input unread resets the connection, and the client may then never see our answer.
// So its input is dropped until it closes or its time runs out.
Step Connection::close(bool more_may_arrive) {
  transport_.finish_writing();
  if (!more_may_arrive) return Step::kEnded;
  reader_.abandon();
  enter(State::kLingering);
  return Step::kMoved;
}

Step Connection::discard_input() {
  thread_local std::vector<char> discarded(64 << 10);
  size_t count = 0;
  return transport_.read(discarded, count);
}

}  // namespace cadastre::http
