#pragma once

#include <chrono>
#include <functional>
#include <list>
#include <memory>
#include <string>

#include "http/budget.h"
#include "http/exchange.h"
#include "http/request_reader.h"
#include "http/response_writer.h"
#include "http/server.h"
#include "http/transport.h"

namespace cadastre::http {

class Connection;

// What the connections of one event loop share.
struct LoopState {
  using Clock = std::chrono::steady_clock;

  const ServerSettings& settings;
  Budgets& budgets;
  Handler& handler;
  // Has the loop call resume(). The only member that another thread may use.
  const std::function<void(Connection&)> resume_soon;
  ResponseWriter writer = {};
  // The one that has gone longest without an answer comes first.
  std::list<Connection> connections = {};
  // Time limits count from it, so that no request has to read the clock.
  Clock::time_point next_sweep = Clock::now();
  bool stopping = false;
};

// Serves one client's requests in turn. Each call does what can be done without waiting, and then
// tells the loop what is next: kBlocked is to wait for an event, kMoved is to call advance() again
// once others have had their turn, and kEnded is to destroy it.
class Connection final : private Exchange {
 public:
  Connection(LoopState& loop, Transport transport, std::string peer_address);

  Step advance();
  // After a deferred response was let go of.
  Step resume();
  // Applies the time limits, and ends an idle connection if the loop is stopping.
  Step sweep(LoopState::Clock::time_point now);

  // While true, it must not be destroyed.
  bool with_handler() const { return state_ == State::kDeferred; }
  Transport& transport() { return transport_; }

  // In LoopState::connections.
  std::list<Connection>::iterator place;

 private:
  enum class State { kHandshaking, kIdle, kReceiving, kInviting, kDeferred, kSending, kLingering };

  void enter(State state);
  Step step();
  Step shake_hands();
  Step receive();
  Step read();
  Step handle();
  std::shared_ptr<Exchange> defer() override;
  void write_refusal(const Error& error);
  Step refuse(const Error& error);
  Step respond();
  Step send();
  Step close(bool more_may_arrive);
  Step discard_input();

  LoopState& loop_;
  Transport transport_;
  State state_ = State::kHandshaking;
  LoopState::Clock::time_point since_;
  RequestReader reader_;
  Framing framing_;
  std::string output_;
  Pieces unsent_;
  Budget::Share answer_share_{loop_.budgets.answers};
  bool refused_ = false;
  // What the handler threw. It replaces the response only once no other thread can be writing it.
  std::string failure_;
  int deferrals_ = 0;
  std::weak_ptr<Exchange> holder_;
  const std::string peer_address_;
  std::string peer_certificate_;
};

}  // namespace cadastre::http
