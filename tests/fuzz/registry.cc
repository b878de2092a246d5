#include <future>

#include "api/api.h"
#include "base/text.h"
#include "fuzz.h"
#include "registry/live_state.h"
#include "registry/memory_store.h"
#include "registry/transfer.h"
#include "store/kafka/assembler.h"

namespace cadastre::fuzz {
namespace {

// Takes the start of `text`, up to `separator`, and the separator.
std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), taken.size() + 1));
  return taken;
}

std::optional<http::Method> method_of(std::string_view part) {
  using enum http::Method;
  for (const http::Method method : {kGet, kPost, kPut, kDelete})
    if (part.starts_with(name_of(method))) return method;
  return std::nullopt;
}

Record record_of(std::string_view part) {
  Record record{std::string(take_until(part, ' ')), std::string(take_until(part, '\n'))};
  if (!part.empty()) record.value = part;
  return record;
}

void check_export(const registry::Catalog& catalog) {
  const std::string lines = registry::export_lines(catalog);
  registry::Catalog copy;
  for (const auto& change : required(registry::read_export_lines(lines), "an export can be read"))
    required(copy.apply(change), "an export can be applied");
  require_same(registry::export_lines(copy), lines, "an export loses nothing");
}

// Reads the records as a node reads them from Kafka.
void check_replay(const std::vector<Record>& records) {
  using store::kafka::Writer;
  registry::LiveState state;
  store::kafka::Assembler assembler(state, false);
  assembler.begin_publishing({});
  for (const Record& record : records) {
    assembler.add({{record.log, record.key, record.value},
                   assembler.position(record.log),
                   record.key.starts_with(' ') ? Writer::kFenced : Writer::kForeign});
    assembler.settle();
  }
  const registry::StatePtr snapshot = state.snapshot();
  for (const auto& [name, catalog] : snapshot->registries()) check_export(catalog);
}

class AwaitedExchange final : public http::Exchange {
 public:
  void send_to(http::Handler& handler) {
    std::shared_ptr<Exchange> self(this,
                                   [answered = answered_](Exchange*) { answered->set_value(); });
    self_ = self;
    handler.handle(*this);
    self.reset();
    answered_->get_future().wait();
  }

  std::shared_ptr<Exchange> defer() override { return self_.lock(); }

 private:
  std::shared_ptr<std::promise<void>> answered_ = std::make_shared<std::promise<void>>();
  std::weak_ptr<Exchange> self_;
};

void check_request(http::Handler& handler, std::string_view part) {
  AwaitedExchange exchange;
  exchange.request.method = *method_of(take_until(part, ' '));
  exchange.request.target = take_until(part, '\n');
  exchange.request.headers = {{"Host", "localhost"}};
  exchange.request.body = part;
  exchange.send_to(handler);
  const http::Response& response = exchange.response;
  const std::string body = response.body + std::string(response.tail);
  require(response.status != 500, "no request is an internal error", body);
  if (response.status >= 400) required(parse_json(body), "an error is JSON");
}

}  // namespace

// Each part is a stored record, as "LOG KEY\nVALUE", or a request, as "METHOD TARGET\nBODY". The
// requests go to a server that has started on the records.
void fuzz_registry(const Input& input) {
  auto store = std::make_unique<registry::MemoryStore>();
  std::vector<Record>& records = store->records;
  std::vector<std::string_view> requests;
  for (const std::string_view part : input)
    method_of(part.substr(0, part.find(' '))) ? requests.push_back(part)
                                              : records.push_back(record_of(part));
  check_replay(records);
  if (requests.empty()) return;

  const api::ApiSettings settings{.registry = {.max_comparison_seconds = 0.3},
                                  .audit_log = "/dev/null"};
  const auto handler = required(api::start_api(std::move(store), settings), "the server starts");
  for (const std::string_view request : requests) check_request(*handler, request);
  check_replay(records);
}

}  // namespace cadastre::fuzz
