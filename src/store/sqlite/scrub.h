#pragma once

#include <sqlite3.h>

namespace cadastre::store::sqlite {

// From now on, each leaf page goes into `file` with its unused middle zeroed. `secure_delete` is
// not enough to make deleted text vanish: when SQLite moves rows between pages, it leaves copies
// of them there, and those outlive the rows.
void scrub_written_pages(sqlite3_file& file);

}  // namespace cadastre::store::sqlite
