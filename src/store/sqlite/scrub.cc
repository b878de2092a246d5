#include "store/sqlite/scrub.h"

#include <algorithm>
#include <vector>

namespace cadastre::store::sqlite {
namespace {

// From "B-tree Pages" in SQLite's file format. Pages outside the trees start with a page number,
// whose first byte stays below these in any file under 640 GiB.
constexpr unsigned char kIndexLeaf = 10;
constexpr unsigned char kTableLeaf = 13;
constexpr int kLeafHeaderSize = 8;
constexpr int kCellCountOffset = 3;
constexpr int kContentStartOffset = 5;

// All files come from the default VFS, so they share one set of methods.
const sqlite3_io_methods* plain_methods = nullptr;

int write_scrubbed(sqlite3_file* file, const void* data, int size, sqlite3_int64 offset) {
  const auto* page = static_cast<const unsigned char*>(data);
  if (page[0] != kIndexLeaf && page[0] != kTableLeaf)
    return plain_methods->xWrite(file, data, size, offset);
  const auto two_bytes_at = [&](int at) { return page[at] << 8 | page[at + 1]; };
  const int unused_start = kLeafHeaderSize + 2 * two_bytes_at(kCellCountOffset);
  const int unused_end = std::min(size, two_bytes_at(kContentStartOffset));
  std::vector<unsigned char> copy(page, page + size);
  if (unused_start < unused_end)
    std::fill(copy.begin() + unused_start, copy.begin() + unused_end, 0);
  return plain_methods->xWrite(file, copy.data(), size, offset);
}

}  // namespace

void scrub_written_pages(sqlite3_file& file) {
  static const sqlite3_io_methods kScrubbingMethods = [&] {
    plain_methods = file.pMethods;
    sqlite3_io_methods methods = *plain_methods;
    methods.xWrite = write_scrubbed;
    return methods;
  }();
  file.pMethods = &kScrubbingMethods;
}

}  // namespace cadastre::store::sqlite
