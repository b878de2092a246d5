#pragma once

#include <array>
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
#include "serde/schema_loader.h"

namespace cadastre::serde {

// The registered schema that a message was written with.
struct Source {
  RegisteredSchemaPtr registered;
  SchemaPtr schema;
  SchemaPtr avro_reader;  // That of the settings, if they have one and `schema` is Avro.
};

Result<Source> find_source(const Client& client, const DeserializerSettings& settings,
                           std::string_view marker);

// Holds what a deserializer needs to read each writer's schema, made once for each. Safe to call
// from any thread.
template <typename Plan>
class SourcePlans {
 public:
  SourcePlans(Client client, DeserializerSettings settings,
              std::function<Result<Plan>(Source)> make)
      : client_(std::move(client)), settings_(std::move(settings)), make_(std::move(make)) {}
  SourcePlans(const SourcePlans&) = delete;
  SourcePlans& operator=(const SourcePlans&) = delete;
  ~SourcePlans() {
    for (const auto& slot : pinned_) delete slot.load();
  }

  // Calls `read(plan, frame)` for a payload that is not null. An error names the schema.
  template <typename Read>
  Result<void> read(const PayloadView& payload, const Read& read) {
    std::optional<Frame> frame = Frame::read(*payload.bytes, payload.header);
    if (!frame) [[unlikely]]
      return Frame::why_unreadable(*payload.bytes, payload.header);
    const Pinned* pinned = slot_of(frame->marker()).load(std::memory_order_acquire);
    Result<void> result = pinned && frame->has_marker(pinned->marker) ? read(*pinned->plan, *frame)
                                                                      : read_unpinned(*frame, read);
    if (!result) [[unlikely]]
      blame(frame->marker(), result);
    return result;
  }

  // For nearly every message, the plan that read() would use; null where that takes more work. The
  // data follows the first kIdMarkerSize bytes.
  const Plan* plan_at_hand(const PayloadView& payload) {
    if (!payload.header.empty() || payload.bytes->size() < kIdMarkerSize) return nullptr;
    const std::string_view marker(payload.bytes->data(), kIdMarkerSize);
    const Pinned* pinned = slot_of(marker).load(std::memory_order_acquire);
    const bool same = pinned && marker[0] == kIdMagic &&
                      std::memcmp(marker.data(), pinned->marker.data(), kIdMarkerSize) == 0;
    return same ? pinned->plan.get() : nullptr;
  }

 private:
  static constexpr size_t kCachedPlans = 1000;
  using Ptr = std::shared_ptr<const Plan>;

  // Most topics have a few schemas. The first to claim a slot stays for good, so that reading it
  // needs no lock and no count of owners.
  struct Pinned {
    std::string marker;
    Ptr plan;
  };

  std::atomic<const Pinned*>& slot_of(std::string_view marker) {
    return pinned_[static_cast<unsigned char>(marker.back()) % pinned_.size()];
  }

  template <typename Read>
  [[gnu::noinline]] Result<void> read_unpinned(Frame frame, const Read& read) {
    const std::string_view marker = frame.marker();
    const Ptr plan = TRY(cache_.get(marker, [&]() -> Result<Ptr> {
      return std::make_shared<const Plan>(TRY(make_(TRY(find_source(client_, settings_, marker)))));
    }));
    if (const Pinned* vacant = slot_of(marker).load(); !vacant) {
      const auto* pinned = new Pinned{std::string(marker), plan};
      if (!slot_of(marker).compare_exchange_strong(vacant, pinned)) delete pinned;
    }
    return read(*plan, frame);
  }

  [[gnu::cold]] static void blame(std::string_view marker, Result<void>& result) {
    result = at_place("Cannot read a message with " + describe_marker(marker), result.error());
  }

  std::array<std::atomic<const Pinned*>, 64> pinned_ = {};
  const Client client_;
  const DeserializerSettings settings_;
  const std::function<Result<Plan>(Source)> make_;
  client::FetchCache<Plan> cache_{kCachedPlans};
};

}  // namespace cadastre::serde
