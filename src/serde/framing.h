#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

#include "cadastre/client.h"
#include "cadastre/serde.h"
#include "schema/schema.h"

namespace cadastre::serde {

// A message names its schema by a marker: a magic byte, then an id or a GUID. Protobuf's message
// indexes follow the marker. Both stand before the data, or in a record header.
inline constexpr char kIdMagic = 0;
inline constexpr char kGuidMagic = 1;
inline constexpr size_t kIdMarkerSize = 5;
inline constexpr size_t kGuidMarkerSize = 17;

// A received message, taken apart.
class Frame {
 public:
  // Empty if the marker is wrong or cut short; why_unreadable() then says which.
  static std::optional<Frame> read(std::string_view bytes, std::string_view header) {
    const std::string_view marked = header.empty() ? bytes : header;
    if (marked.empty() || (marked[0] != kIdMagic && marked[0] != kGuidMagic)) return std::nullopt;
    const size_t size = marked[0] == kIdMagic ? kIdMarkerSize : kGuidMarkerSize;
    if (marked.size() < size) return std::nullopt;
    return Frame({marked.data(), size}, {marked.data() + size, marked.size() - size}, bytes,
                 !header.empty());
  }
  static Error why_unreadable(std::string_view bytes, std::string_view header);

  std::string_view marker() const { return marker_; }
  bool has_marker(std::string_view marker) const {
    // Of constant size, these compile to a few loads.
    if (std::memcmp(marker_.data(), marker.data(), kIdMarkerSize) != 0) return false;
    return marker_.size() == kIdMarkerSize ||
           std::memcmp(marker_.data(), marker.data(), kGuidMarkerSize) == 0;
  }

  // For Protobuf, call one of these two first.
  std::string_view data() const { return in_header_ ? bytes_ : rest_; }
  Result<MessagePath> take_indexes();
  // Takes the indexes only if they are exactly these bytes.
  bool take_indexes_if(std::string_view expected) {
    if (rest_.size() < expected.size()) return false;
    for (size_t i = 0; i < expected.size(); ++i)
      if (rest_[i] != expected[i]) return false;
    rest_.remove_prefix(expected.size());
    return true;
  }

 private:
  Frame(std::string_view marker, std::string_view rest, std::string_view bytes, bool in_header)
      : marker_(marker), rest_(rest), bytes_(bytes), in_header_(in_header) {}

  std::string_view marker_;
  std::string_view rest_;  // What follows the marker, wherever that stands.
  std::string_view bytes_;
  bool in_header_;
};

// What a serializer puts around the data of each record.
struct Envelope {
  std::string prefix;
  std::string header;

  // Gives `out` the header, the prefix and room for `size` bytes of data, and returns that room.
  char* wrap(Payload& out, size_t size) const {
    if (!header.empty() || !out.header.empty()) out.header = header;
    std::string& bytes = out.bytes ? *out.bytes : out.bytes.emplace();
    bytes.resize(prefix.size() + size);
    return std::copy(prefix.begin(), prefix.end(), bytes.data());
  }

  // The same for data of unknown size, which the caller appends to the result.
  std::string& open(Payload& out) const {
    wrap(out, 0);
    return *out.bytes;
  }
};

Result<Envelope> envelope_for(const RegisteredSchema& schema, const MessagePath& path,
                              Framing framing);
// Nothing for an empty path.
std::string encode_indexes(const MessagePath& path);

// "schema id 7" or "schema GUID 095d71cf-...".
std::string describe_marker(std::string_view marker);
Result<RegisteredSchemaPtr> fetch_by_marker(const Client& client, std::string_view marker,
                                            std::string_view subject);

}  // namespace cadastre::serde
