#include "serde/framing.h"

#include <fmt/core.h>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>

#include <algorithm>
#include <boost/endian/conversion.hpp>

#include "base/digest.h"
#include "base/text.h"

namespace cadastre::serde {
namespace {

using google::protobuf::internal::WireFormatLite;
using google::protobuf::io::CodedInputStream;
using google::protobuf::io::CodedOutputStream;

constexpr int kMaxMessageDepth = 256;
constexpr size_t kMaxVarintSize = 5;

int32_t id_in(std::string_view marker) {
  return boost::endian::load_big_s32(reinterpret_cast<const unsigned char*>(marker.data() + 1));
}

std::string guid_in(std::string_view marker) {
  Md5 guid;
  std::memcpy(guid.data(), marker.data() + 1, guid.size());
  return to_uuid(guid);
}

void append_zigzag(std::string& out, int number) {
  uint8_t bytes[kMaxVarintSize];
  out.append(bytes, CodedOutputStream::WriteVarint32ToArray(WireFormatLite::ZigZagEncode32(number),
                                                            bytes));
}

// Negative if the number is, or if it is cut short or too large.
int take_zigzag(std::string_view& bytes) {
  CodedInputStream input(reinterpret_cast<const uint8_t*>(bytes.data()),
                         static_cast<int>(std::min(bytes.size(), kMaxVarintSize)));
  uint64_t number = 0;
  if (!input.ReadVarint64(&number) || number > UINT32_MAX) return -1;
  bytes.remove_prefix(input.CurrentPosition());
  return WireFormatLite::ZigZagDecode32(static_cast<uint32_t>(number));
}

}  // namespace

Error Frame::why_unreadable(std::string_view bytes, std::string_view header) {
  const std::string_view marked = header.empty() ? bytes : header;
  const std::string_view place = header.empty() ? "The message" : "The schema header";
  if (!marked.empty() && marked[0] != kIdMagic && marked[0] != kGuidMagic)
    return {ErrorCode::kInvalidData,
            fmt::format("{} has the wrong magic byte: 0x{}, not 0x00 or 0x01. It was not written "
                        "by a schema registry serializer{}.",
                        place, to_hex(marked.substr(0, 1)),
                        header.empty() ? ", or its schema header is missing" : "")};
  const bool guid = marked.starts_with(kGuidMagic);
  return {ErrorCode::kInvalidData,
          fmt::format("{} is truncated: the magic byte and the schema {} take {} bytes, and it has "
                      "{}.",
                      place, guid ? "GUID" : "id", guid ? kGuidMarkerSize : kIdMarkerSize,
                      marked.size())};
}

Result<MessagePath> Frame::take_indexes() {
  const int count = take_zigzag(rest_);
  if (count == 0) return MessagePath{0};
  if (count > 0 && count <= kMaxMessageDepth) {
    MessagePath path(count);
    for (int& index : path) index = take_zigzag(rest_);
    if (std::ranges::min(path) >= 0) return path;
  }
  return Error{ErrorCode::kInvalidData, "The Protobuf message indexes are truncated or corrupt."};
}

std::string encode_indexes(const MessagePath& path) {
  if (path.empty()) return {};
  if (path == MessagePath{0}) return {'\0'};
  std::string bytes;
  append_zigzag(bytes, static_cast<int>(path.size()));
  for (const int index : path) append_zigzag(bytes, index);
  return bytes;
}

Result<Envelope> envelope_for(const RegisteredSchema& schema, const MessagePath& path,
                              Framing framing) {
  if (framing == Framing::kIdPrefix) {
    std::string marker(kIdMarkerSize, kIdMagic);
    boost::endian::store_big_s32(reinterpret_cast<unsigned char*>(marker.data() + 1), schema.id);
    return Envelope{.prefix = marker + encode_indexes(path)};
  }
  const std::optional<Md5> guid = from_uuid(schema.guid);
  if (!guid)
    return Error{ErrorCode::kBadInput,
                 fmt::format("The registry gave no GUID for schema id {}. Put the id in the "
                             "payload, not a GUID in a header.",
                             schema.id)};
  return Envelope{.header = kGuidMagic + std::string(as_bytes(*guid)) + encode_indexes(path)};
}

std::string describe_marker(std::string_view marker) {
  return marker[0] == kIdMagic ? fmt::format("schema id {}", id_in(marker))
                               : fmt::format("schema GUID {}", guid_in(marker));
}

Result<RegisteredSchemaPtr> fetch_by_marker(const Client& client, std::string_view marker,
                                            std::string_view subject) {
  return marker[0] == kIdMagic ? client.schema_by_id(id_in(marker), subject)
                               : client.schema_by_guid(guid_in(marker));
}

}  // namespace cadastre::serde
