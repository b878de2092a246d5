#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>

#include "base/text.h"
#include "cadastre/result.h"

// Avro's binary encoding of single values. Operations answer false on failure and keep the reason,
// so that the path without errors stays a few instructions long.
namespace cadastre::avro {

static_assert(std::endian::native == std::endian::little);

// How deep records, arrays and maps may nest in one message.
constexpr int kDeepestData = 1000;

// is_utf8(), with a quick way for ASCII.
inline bool is_text(std::string_view text) {
  uint64_t bits = 0;
  const auto add = [&]<typename Word>(Word word, size_t offset) {
    std::memcpy(&word, text.data() + offset, sizeof word);
    bits |= word;
  };
  if (text.size() >= 8) {
    for (size_t offset = 0; offset + 8 < text.size(); offset += 8) add(uint64_t{}, offset);
    add(uint64_t{}, text.size() - 8);
  } else {
    for (const unsigned char byte : text) bits |= byte;
  }
  return (bits & 0x8080808080808080) == 0 || is_utf8(text);
}

// Why and where a message could not be read or written.
class Failure {
 public:
  // Each of these answers false.
  [[gnu::cold]] bool fail(std::string cause);
  // Called while unwinding, innermost first.
  [[gnu::cold]] bool in_field(std::string_view name);
  [[gnu::cold]] bool in_item(size_t index);
  [[gnu::cold]] bool in_entry(std::string_view key);

  // "lines[2].qty: cause", as kInvalidData.
  Error error() const;

  bool enter() { return ++depth_ <= kDeepestData || too_deep(); }
  bool leave() {
    --depth_;
    return true;
  }

 private:
  [[gnu::cold]] bool too_deep();

  std::string cause_;
  std::string place_;
  int depth_ = 0;
};

class Input : public Failure {
 public:
  explicit Input(std::string_view bytes)
      : next_(bytes.data()), end_(next_ + bytes.size()), allowance_(kFreeValues + 16 * left()) {}

  size_t left() const { return end_ - next_; }

  bool read_long(int64_t& value) {
    uint64_t zigzag = 0;
    const char* next = next_;
    for (int shift = 0;; shift += 7) {
      if (next == end_) [[unlikely]]
        return truncated();
      const uint64_t byte = static_cast<unsigned char>(*next++);
      if (shift == 63 && byte > 1) [[unlikely]]
        return corrupt("a number is longer than 64 bits");
      zigzag |= (byte & 0x7F) << shift;
      if (byte < 0x80) break;
    }
    next_ = next;
    value = static_cast<int64_t>(zigzag >> 1 ^ -(zigzag & 1));
    return true;
  }

  bool read_int(int64_t& value) {
    return read_long(value) &&
           (value == static_cast<int32_t>(value) || corrupt("an int is longer than 32 bits"));
  }

  bool read_bool(bool& value) {
    uint8_t byte = 0;
    if (!read_raw(byte)) return false;
    value = byte != 0;
    return byte <= 1 || corrupt("a boolean is neither 0 nor 1");
  }

  template <typename Number>
  bool read_raw(Number& value) {
    if (left() < sizeof value) [[unlikely]]
      return truncated();
    std::memcpy(&value, next_, sizeof value);
    next_ += sizeof value;
    return true;
  }

  bool read_fixed(size_t size, std::string_view& bytes) {
    if (size > left()) [[unlikely]]
      return bad_length(static_cast<int64_t>(size));
    bytes = {next_, size};
    next_ += size;
    return true;
  }

  bool read_bytes(std::string_view& bytes) {
    int64_t size = 0;
    return read_long(size) && read_fixed(size, bytes);
  }

  bool read_string(std::string_view& text) { return read_bytes(text) && check_text(text); }

  // `what` is "branch" or "symbol".
  bool read_index(size_t count, const char* what, size_t& index) {
    int64_t value = 0;
    if (!read_long(value)) return false;
    index = value;
    return index < count || bad_index(value, count, what);
  }

  // Calls `read(index, promised)` for each item of an array or map; `promised` is the number of
  // items that the data has announced so far.
  bool read_items(const auto& read) {
    if (!enter()) return false;
    for (size_t index = 0;;) {
      int64_t header = 0;
      if (!read_long(header)) return false;
      if (header == 0) return leave();
      // A negative count is followed by the block's size in bytes.
      const size_t count = header < 0 ? -static_cast<size_t>(header) : header;
      if ((header < 0 && !read_long(header)) || !spend(count)) return false;
      for (const size_t promised = index + count; index < promised; ++index)
        if (!read(index, promised)) return false;
    }
  }

  // Nulls and empty records take no bytes, so the length of a message does not bound the work.
  bool spend(size_t values) {
    if (values > allowance_) [[unlikely]]
      return too_many();
    allowance_ -= values;
    return true;
  }

  // Runs `read` on the bytes of a default, whose values are not charged to the message.
  bool read_from(std::string_view bytes, const auto& read) {
    const std::string_view rest(next_, left());
    const size_t allowance = std::exchange(allowance_, SIZE_MAX);
    point_at(bytes);
    const bool ok = read();
    allowance_ = allowance;
    point_at(rest);
    return ok;
  }

  bool finish() { return next_ == end_ || left_over(); }

  bool check_text(std::string_view text) {
    return is_text(text) || corrupt("a string is not UTF-8");
  }

 private:
  static constexpr size_t kFreeValues = 1 << 20;

  void point_at(std::string_view bytes) {
    next_ = bytes.data();
    end_ = next_ + bytes.size();
  }

  [[gnu::cold]] bool truncated();
  [[gnu::cold]] bool corrupt(std::string_view cause);
  [[gnu::cold]] bool bad_length(int64_t length);
  [[gnu::cold]] bool bad_index(int64_t index, size_t count, const char* what);
  [[gnu::cold]] bool too_many();
  [[gnu::cold]] bool left_over();

  const char* next_;
  const char* end_;
  size_t allowance_;
};

// Appends to a string through a buffer, so that a small message costs one append.
class Output : public Failure {
 public:
  explicit Output(std::string& target) : target_(target) {}
  Output(const Output&) = delete;

  [[gnu::always_inline]] void write_long(int64_t value) {
    char* next = room(10);
    uint64_t zigzag = static_cast<uint64_t>(value) << 1 ^ static_cast<uint64_t>(value >> 63);
    for (; zigzag >= 0x80; zigzag >>= 7) *next++ = static_cast<char>(zigzag | 0x80);
    *next++ = static_cast<char>(zigzag);
    next_ = next;
  }

  void write_count(size_t count) { write_long(static_cast<int64_t>(count)); }

  template <typename Number>
  void write_raw(Number value) {
    std::memcpy(room(sizeof value), &value, sizeof value);
    next_ += sizeof value;
  }

  void write_fixed(std::string_view bytes) {
    char* next = room(bytes.size());
    if (bytes.size() > sizeof buffer_)
      target_.append(bytes);
    else
      next_ += bytes.copy(next, bytes.size());
  }

  void write_bytes(std::string_view bytes) {
    write_count(bytes.size());
    write_fixed(bytes);
  }

  [[gnu::always_inline]] bool write_string(std::string_view text) {
    if (text.size() >= 8 && text.size() < 64 && write_short_ascii(text)) return true;
    return write_any_string(text);
  }

  // Most strings, whose length takes one byte. Copying and checking by words, the last of which
  // may overlap, is faster than a call to memcpy and a second pass.
  [[gnu::always_inline]] bool write_short_ascii(std::string_view text) {
    char* const start = room(1 + text.size());
    const auto copy_word = [&](size_t offset) {
      uint64_t word = 0;
      std::memcpy(&word, text.data() + offset, sizeof word);
      std::memcpy(start + 1 + offset, &word, sizeof word);
      return word;
    };
    const size_t last = text.size() - sizeof(uint64_t);
    uint64_t bits = copy_word(last);
    for (size_t offset = 0; offset < last; offset += sizeof bits) bits |= copy_word(offset);
    if ((bits & 0x8080808080808080) != 0) return false;
    *start = static_cast<char>(text.size() * 2);
    next_ = start + 1 + text.size();
    return true;
  }

  bool write_any_string(std::string_view text) {
    write_bytes(text);
    return is_text(text) || not_text();
  }

  // A whole array or map, whose `count` items `write` writes.
  bool write_block(size_t count, const auto& write) {
    if (count > 0) write_count(count);
    if (!enter() || !write()) return false;
    write_count(0);
    return leave();
  }

  void flush() {
    target_.append(buffer_, next_ - buffer_);
    next_ = buffer_;
  }

 private:
  [[gnu::cold]] bool not_text();

  char* room(size_t bytes) {
    if (bytes > static_cast<size_t>(buffer_ + sizeof buffer_ - next_)) [[unlikely]]
      flush();
    return next_;
  }

  std::string& target_;
  char* next_ = buffer_;
  char buffer_[2048];
};

}  // namespace cadastre::avro
