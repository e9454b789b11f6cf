#pragma once

/// `secure_delete` zeroes a row where it is, but not the copies that SQLite leaves between a page's index of cells and
/// the cells themselves when it rebalances. VACUUM would drop those, but holds the store for as long as it takes to
/// copy it. So that gap, which SQLite never reads, is blanked instead. See sqlite.org/fileformat2.html.

#include <QtGlobal>

struct sqlite3;

namespace belay::store {

/// Below this, the number of a page, with which other kinds of page begin, cannot look like the mark of a leaf.
constexpr qint64 mostScrubbablePages = (qint64{0x0a} << 24) - 1;

/// The name of a VFS that blanks the gap of each page on its way into a database's own file.
const char* scrubbingVfs();

/// For pages that were written in another way. Blanks the gaps of the next few from `offset` on, and moves that past
/// them. False at the end of the file, which must be in WAL mode. It throws a Failure.
bool scrubNextPages(sqlite3* database, int pageSize, qint64& offset);

} // namespace belay::store
