#include "app/tools/sheets/sheet.h"
#include "models/base/limits.h"
#include "models/base/result.h"

#include <QDateTime>
#include <QLocale>
#include <QRegularExpression>
#include <QXmlStreamReader>

#include <zip.h>

#include <cmath>
#include <functional>
#include <map>
#include <memory>

namespace belay::sheets {
namespace {

constexpr qsizetype maxUnpackedBytes = 64 * mebibyte;

[[noreturn]] void refuseWorkbook()
{
    throw Error{ErrorCode::Invalid, "The file is damaged, or no xlsx workbook. Save it again as xlsx or CSV."};
}

QString attributeOf(const QXmlStreamReader& xml, QStringView name)
{
    const QXmlStreamAttributes all = xml.attributes();
    const auto found = std::ranges::find_if(all, [name](const auto& each) { return each.name() == name; });
    return found == all.end() ? QString() : found->value().toString();
}

/// Of a string that may come in runs of several styles, and with a guide to its sound.
QString richText(QXmlStreamReader& xml)
{
    static const QRegularExpression escapedReturn("_x000D_", QRegularExpression::CaseInsensitiveOption);
    QString text;
    for (int depth = 1; depth > 0 && !xml.atEnd();) {
        if (!xml.readNextStartElement())
            --depth;
        else if (xml.name() == u"t")
            text += xml.readElementText();
        else if (xml.name() == u"r")
            ++depth;
        else
            xml.skipCurrentElement();
    }
    return text.remove(escapedReturn).trimmed();
}

/// "AB7" is in the 28th.
qsizetype columnNumberOf(const QString& reference)
{
    qsizetype number = 0;
    for (const QChar letter : reference.left(3)) {
        if (letter >= u'A' && letter <= u'Z')
            number = number * 26 + (letter.unicode() - u'A') + 1;
    }
    return number;
}

class Workbook
{
public:
    explicit Workbook(const QByteArray& content)
    {
        zip_source_t* source = zip_source_buffer_create(content.constData(), content.size(), 0, nullptr);
        m_archive.reset(zip_open_from_source(source, ZIP_RDONLY, nullptr));
        if (!m_archive) {
            zip_source_free(source);
            refuseWorkbook();
        }
    }

    std::vector<Sheet> sheets()
    {
        std::map<QString, QString> parts;
        walk("xl/_rels/workbook.xml.rels", [&](QXmlStreamReader& xml) {
            const QString target = attributeOf(xml, u"Target");
            const QString path = target.startsWith('/') ? target.mid(1) : "xl/" + target;
            parts[attributeOf(xml, u"Id")] = parts[attributeOf(xml, u"Type").section('/', -1)] = path;
        });
        if (parts.contains("sharedStrings")) {
            walk(parts["sharedStrings"], [this](QXmlStreamReader& xml) {
                if (xml.name() == u"si")
                    m_strings << richText(xml);
            });
        }
        if (parts.contains("styles"))
            readFormats(parts["styles"]);
        std::vector<Sheet> found;
        walk("xl/workbook.xml", [&](QXmlStreamReader& xml) {
            if (xml.name() == u"workbookPr" && QStringList{"1", "true"}.contains(attributeOf(xml, u"date1904")))
                m_firstDay = QDate(1904, 1, 1);
            if (xml.name() == u"sheet" && !attributeOf(xml, u"state").contains("hidden", Qt::CaseInsensitive))
                found.emplace_back(sheetIn(parts[attributeOf(xml, u"id")])).name = attributeOf(xml, u"name");
        });
        return found;
    }

private:
    /// Calls `visit` at the start of each element.
    void walk(const QString& path, const std::function<void(QXmlStreamReader&)>& visit)
    {
        zip_stat_t entry{};
        const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(
            zip_fopen(m_archive.get(), qUtf8Printable(path), 0), zip_fclose);
        if (!file || zip_stat(m_archive.get(), qUtf8Printable(path), 0, &entry) != 0)
            refuseWorkbook();
        if (entry.size > m_room)
            throw Error{ErrorCode::LimitExceeded, "Unpacked, the workbook is past the limit of 64 MiB. Split it."};
        m_room -= entry.size;
        // No more is read than the archive declares.
        QByteArray bytes(static_cast<qsizetype>(entry.size), Qt::Uninitialized);
        if (zip_fread(file.get(), bytes.data(), entry.size) != bytes.size())
            refuseWorkbook();
        QXmlStreamReader xml(bytes);
        while (!xml.atEnd() && xml.readNext() != QXmlStreamReader::DTD) {
            if (xml.isStartElement())
                visit(xml);
        }
        if (!xml.isEndDocument())
            refuseWorkbook();
    }

    void readFormats(const QString& path)
    {
        std::map<int, QString> codes;
        for (const int builtIn : {14, 15, 16, 17, 22, 27, 30, 36, 50, 57})
            codes[builtIn] = "d";
        for (const int builtIn : {18, 19, 20, 21, 45, 47})
            codes[builtIn] = "h";
        bool isOfCells = false;
        walk(path, [&](QXmlStreamReader& xml) {
            static const QRegularExpression decoration(R"("[^"]*"|\[[^\]]*\]|[\\_*].)");
            const int id = attributeOf(xml, u"numFmtId").toInt();
            isOfCells = isOfCells || xml.name() == u"cellXfs";
            if (xml.name() == u"numFmt")
                codes[id] = attributeOf(xml, u"formatCode").remove(decoration).toLower();
            else if (xml.name() == u"xf" && isOfCells)
                m_formats << codes[id];
        });
    }

    [[nodiscard]] Cell numberCell(const QString& stored, const QString& format) const
    {
        bool isNumber = false;
        const double number = stored.toDouble(&isNumber);
        if (!isNumber)
            return {stored, Cell::Kind::Fault};
        const bool hasDate = format.contains('d') || format.contains('y');
        if ((hasDate || format.contains('h')) && std::abs(number) < 3e6) {
            const QDateTime time = m_firstDay.startOfDay(Qt::UTC).addSecs(std::llround(number * 86'400));
            const bool isMidnight = time.time() == QTime(0, 0);
            return {time.toString(!hasDate ? "HH:mm:ss" : isMidnight ? "yyyy-MM-dd" : "yyyy-MM-dd HH:mm:ss")};
        }
        // A program writes a long id in full. With an exponent, its last digits are lost already.
        if (std::abs(number) >= 1e15)
            return {stored, stored.contains('e', Qt::CaseInsensitive) ? Cell::Kind::Fault : Cell::Kind::Number};
        // A spreadsheet shows 15 digits, and keeps 1.1 as 1.1000000000000001.
        const QString text =
            QString::number(QString::number(number, 'g', 15).toDouble(), 'f', QLocale::FloatingPointShortest);
        const bool isPadded = format.count('0') == format.size() && number >= 0 && !text.contains('.');
        return {isPadded ? text.rightJustified(format.size(), '0') : text, Cell::Kind::Number};
    }

    Cell cellIn(QXmlStreamReader& xml) const
    {
        const QString type = attributeOf(xml, u"t");
        const QString format = m_formats.value(attributeOf(xml, u"s").toInt());
        QString stored;
        bool isFormula = false;
        while (xml.readNextStartElement()) {
            isFormula = isFormula || xml.name() == u"f";
            if (xml.name() == u"v" || xml.name() == u"is")
                stored = xml.name() == u"v" ? xml.readElementText().trimmed() : richText(xml);
            else
                xml.skipCurrentElement();
        }
        if (stored.isEmpty())
            return isFormula && type != "str" ? Cell{"a formula without its result", Cell::Kind::Fault} : Cell();
        if (type == "s")
            return {m_strings.value(stored.toLongLong())};
        if (type == "b")
            return {stored == "1" ? "TRUE" : "FALSE"};
        if (type.isEmpty() || type == "n")
            return numberCell(stored, format);
        return {stored, type == "e" ? Cell::Kind::Fault : Cell::Kind::Text};
    }

    /// A few bytes can stand for a cell far to the right, or for a long shared string, and in any number of sheets.
    void spend(qsizetype cells, qsizetype characters)
    {
        m_cells += cells;
        m_characters += characters;
        if (m_cells > maxSheetCells || m_characters > maxUnpackedBytes) {
            throw Error{ErrorCode::LimitExceeded,
                        "Unpacked, the workbook is past the limit of 2,000,000 cells or 64 MiB. Split it."};
        }
    }

    Sheet sheetIn(const QString& path)
    {
        Sheet sheet;
        Line line;
        qsizetype column = 0;
        walk(path, [&](QXmlStreamReader& xml) {
            if (xml.name() == u"row") {
                const qint64 number = std::max(attributeOf(xml, u"r").toLongLong(), line.number + 1);
                sheet.add(std::exchange(line, {.number = number, .width = maxSheetCells}));
                column = 0;
            } else if (xml.name() == u"c") {
                column = std::max(columnNumberOf(attributeOf(xml, u"r")), column + 1);
                if (Cell cell = cellIn(xml); !cell.text.isEmpty()) {
                    spend(column - std::ssize(line.cells), cell.text.size());
                    line.cells.resize(column - 1);
                    line.cells.push_back(std::move(cell));
                }
            }
        });
        sheet.add(std::move(line));
        return sheet;
    }

    std::unique_ptr<zip_t, decltype(&zip_discard)> m_archive{nullptr, zip_discard};
    zip_uint64_t m_room = maxUnpackedBytes;
    qsizetype m_cells = 0;
    qsizetype m_characters = 0;
    QStringList m_strings;
    QStringList m_formats; ///< By style, without their colours, currencies and words.
    QDate m_firstDay{1899, 12, 30};
};

} // namespace

std::vector<Sheet> sheetsOfWorkbook(const QByteArray& content)
{
    return Workbook(content).sheets();
}

} // namespace belay::sheets
