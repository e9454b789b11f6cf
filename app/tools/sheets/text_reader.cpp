#include "app/tools/sheets/sheet.h"
#include "models/base/name_lookup.h"
#include "models/base/result.h"

#include <QRegularExpression>
#include <QScopeGuard>

#include <csv.h>
#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>
#include <unicode/unistr.h>

#include <algorithm>

namespace belay::sheets {
namespace {

QString detectedEncoding(const QByteArray& content)
{
    // The detector takes prose in UTF-8 with few accents for Latin-1. UTF-16 has zeros, and ISO 2022 escapes.
    if (content.isValidUtf8() && !content.contains('\0') && !content.contains('\x1b'))
        return "UTF-8";
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
    ucsdet_setText(detector.getAlias(), content.constData(), static_cast<int32_t>(content.size()), &status);
    const UCharsetMatch* match = ucsdet_detect(detector.getAlias(), &status);
    const QString name = match ? ucsdet_getName(match, &status) : "UTF-8";
    // It tells these two apart by the start of the file only, and the euro sign may come later.
    const bool hasControls = std::ranges::any_of(content, [](char byte) { return (byte & 0xE0) == 0x80; });
    return name == "ISO-8859-1" && hasControls ? QString("windows-1252") : name;
}

QString decoded(const QByteArray& content, const QString& encoding)
{
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUConverterPointer converter(ucnv_open(qPrintable(encoding), &status));
    ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
    const icu::UnicodeString text(content.constData(), static_cast<int32_t>(content.size()), converter.getAlias(),
                                  status);
    if (U_FAILURE(status) || text.indexOf(u'\0') >= 0) {
        throw Error{ErrorCode::Invalid,
                    QString("The file is no text in %1, nor an xlsx workbook. Save it as xlsx or as CSV in UTF-8, or "
                            "name its encoding.")
                        .arg(inQuotes(encoding))};
    }
    return QString::fromUtf16(text.getBuffer(), text.length()).remove(QChar::ByteOrderMark);
}

/// Without what keeps a spreadsheet from taking it for a formula or a number.
QString unguarded(const QString& text)
{
    if (text.startsWith("=\"") && text.endsWith('"') && text.size() > 2)
        return text.mid(2).chopped(1);
    return text.size() > 1 && text[0] == '\'' && QStringView(u"=+-@").contains(text[1]) ? text.mid(1) : text;
}

Sheet splitAt(char separator, const QByteArrayList& lines)
{
    struct Progress
    {
        Line line{1};
        bool isWhole = false;
        /// The cells of several lines, as a file must spell them.
        QByteArrayList spanning;
    } progress;
    const auto takeCell = [](void* bytes, std::size_t size, void* into) {
        const QByteArrayView text(static_cast<const char*>(bytes), static_cast<qsizetype>(size));
        static_cast<Progress*>(into)->line.cells.push_back({unguarded(QString::fromUtf8(text).trimmed())});
        if (text.contains('\n'))
            static_cast<Progress*>(into)->spanning << '"' + text.toByteArray().replace('"', "\"\"") + '"';
    };
    const auto endLine = [](int /*end*/, void* into) { static_cast<Progress*>(into)->isWhole = true; };

    csv_parser parser{};
    csv_init(&parser, CSV_REPALL_NL);
    const auto release = qScopeGuard([&parser] { csv_free(&parser); });
    csv_set_delim(&parser, separator);
    csv_set_blk_size(&parser, 1 << 16);
    Sheet sheet;
    for (qsizetype index = 0; index < lines.size(); ++index) {
        const QByteArray text = lines[index] + '\n';
        csv_parse(&parser, text.constData(), text.size(), takeCell, endLine, &progress);
        if (!progress.isWhole)
            continue;
        // A stray mark, as in `"Big" pizza`, would swallow the lines up to the next one.
        const qsizetype first = progress.line.number - 1;
        const QByteArray spelled = first < index ? lines.mid(first, index + 1 - first).join('\n') : QByteArray();
        qsizetype found = 0;
        for (const QByteArray& cell : std::as_const(progress.spanning))
            found = found < 0 ? found : spelled.indexOf(cell, found);
        if (found < 0)
            break;
        progress.line.width = std::ssize(progress.line.cells);
        sheet.add(std::exchange(progress, {.line = {index + 2}}).line);
    }
    sheet.openQuote = progress.line.number <= lines.size() ? progress.line.number : 0;
    return sheet;
}

} // namespace

std::vector<Sheet> readingsOfText(const QByteArray& content, const QString& encoding)
{
    static const QRegularExpression lineEnd("\r+\n?");
    const QString name = encoding.isEmpty() ? detectedEncoding(content) : encoding;
    const QByteArray text = decoded(content, name).replace(lineEnd, "\n").toUtf8();
    const bool isGuess = encoding.isEmpty() && !name.startsWith("UTF")
        && std::ranges::any_of(text, [](char byte) { return byte & 0x80; });
    const QByteArrayList lines = text.split('\n');
    std::vector<Sheet> readings;
    for (const char separator : {',', ';', '\t', '|'}) {
        if (separator == ',' || text.contains(separator))
            readings.emplace_back(splitAt(separator, lines)).encoding = isGuess ? name : QString();
    }
    return readings;
}

} // namespace belay::sheets
