#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <string>

#include "base/errors.h"
#include "base/try.h"
#include "cadastre/client.h"
#include "cadastre/serde.h"
#include "client/fetch_cache.h"
#include "schema/schema.h"
#include "serde/framing.h"

namespace cadastre::serde {

// The registered schema that a serializer writes with.
struct Destination {
  RegisteredSchemaPtr registered;
  SchemaPtr schema;
  MessagePath path;
  Envelope envelope;
};

// What a serializer brings of its own.
struct OwnSchema {
  std::optional<SchemaDefinition> definition;
  // The type that it writes; if empty, the first of `definition`.
  std::string record_name = {};
  // The only format that it writes.
  std::optional<SchemaType> type = {};
  // Asked about the parsed `definition` before that is registered.
  std::function<Result<void>(const SchemaPtr&)> check = {};
};

inline bool uses_own_schema(const SerializerSettings& settings) {
  return settings.choice == SchemaChoice::kRegister || settings.choice == SchemaChoice::kLookup;
}

// Fails if the settings need a schema that `own` lacks.
Result<void> require_own_schema(const SerializerSettings& settings, const OwnSchema& own);

// Names the subject, and then registers, looks up or fetches, as the settings say.
Result<Destination> find_destination(const Client& client, const SerializerSettings& settings,
                                     const OwnSchema& own);

// Registers `definition` or looks it up, as the settings say.
Result<RegisteredSchemaPtr> publish(const Client& client, const SerializerSettings& settings,
                                    std::string_view subject, const SchemaDefinition& definition);

// Holds what a serializer needs to write, made at first use and again when the latest version is
// due. Safe to call from any thread.
template <typename Plan>
class CurrentPlan {
 public:
  using Ptr = std::shared_ptr<const Plan>;

  CurrentPlan(const SerializerSettings& settings, std::function<Result<Plan>()> make)
      : lifetime_(settings.choice == SchemaChoice::kLatest ? settings.refresh_latest
                                                           : std::nullopt),
        make_(std::move(make)),
        cache_(1, nullptr, lifetime_) {}

  // A plan that never expires is reached with one load: no lock, and no count of owners.
  template <typename Use>
  Result<void> use(const Use& use) {
    if (const Plan* plan = lasting_.load(std::memory_order_acquire)) [[likely]]
      return use(*plan);
    return use_cached(use);
  }

  Result<void> prepare() {
    return use([](const Plan&) { return Result<void>(); });
  }

 private:
  template <typename Use>
  [[gnu::noinline]] Result<void> use_cached(const Use& use) {
    const Ptr plan = TRY(cache_.get({}, [this] { return renew(); }));
    if (!lifetime_) lasting_.store(plan.get(), std::memory_order_release);
    return use(*plan);
  }

  // The cache runs one of these at a time. An outage must not stop a producer that has a schema.
  Result<Ptr> renew() {
    Result<Plan> plan = make_();
    if (plan) return last_ = std::make_shared<const Plan>(*std::move(plan));
    if (last_ && http_status(plan.error().code) >= 500) return last_;
    return plan.error();
  }

  std::atomic<const Plan*> lasting_ = nullptr;
  const std::optional<std::chrono::milliseconds> lifetime_;
  const std::function<Result<Plan>()> make_;
  client::FetchCache<Plan> cache_;
  Ptr last_;
};

}  // namespace cadastre::serde
