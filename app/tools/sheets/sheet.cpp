#include "app/tools/sheets/sheet.h"

#include "models/base/result.h"
#include "models/base/text.h"

namespace belay::sheets {

void Sheet::add(Line line)
{
    while (!line.cells.empty() && line.cells.back().text.isEmpty())
        line.cells.pop_back();
    if (line.cells.empty())
        return;
    cellCount += std::ssize(line.cells);
    if (std::ssize(lines) >= maxSheetRows || cellCount > maxSheetCells) {
        throw Error{ErrorCode::LimitExceeded,
                    QString("The file is past the limit of %1 or %2. Split it.")
                        .arg(counted(maxSheetRows, "line"), counted(maxSheetCells, "cell"))};
    }
    lines.push_back(std::move(line));
}

} // namespace belay::sheets
