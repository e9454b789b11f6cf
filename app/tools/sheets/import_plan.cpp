#include "app/tools/sheets/import_plan.h"

#include "app/tools/sheets/header.h"
#include "app/tools/sheets/import_sql.h"
#include "models/base/name_lookup.h"
#include "models/base/text.h"
#include "models/protocol/tool_arguments.h"

#include <algorithm>
#include <future>

namespace belay {
namespace sheets {
namespace {

using arguments::need;

constexpr std::size_t problemsListed = 50;
constexpr std::size_t keysAtOnce = 2'500;

std::vector<Sheet> sheetsOf(const PlanImport& request)
{
    const auto content =
        QByteArray::fromBase64Encoding(request.content.toLatin1(), QByteArray::AbortOnBase64DecodingErrors);
    if (!content)
        throw Error{ErrorCode::Invalid, "The file's content must be in Base64."};
    if ((*content).size() > maxImportBytes)
        throw Error{ErrorCode::LimitExceeded, "The file is past the limit of " + counted(maxImportBytes, "byte") + '.'};
    return (*content).startsWith("PK\3\4") ? sheetsOfWorkbook(*content) : readingsOfText(*content, request.encoding);
}

class Importer
{
public:
    Importer(const Catalog::Entry& entry, const ObjectType& type, const PlanImport& request)
        : m_source(entry), m_type(type), m_request(request), m_sql{type.name, m_fields}
    { }

    ImportPlan run()
    {
        std::vector<Sheet> sheets = sheetsOf(m_request);
        m_plan.sheets = namesOf(sheets);
        m_plan.sheets.removeAll(QString());
        if (!m_request.sheet.isEmpty()) {
            const std::optional<qsizetype> index = indexOfName(m_plan.sheets, m_request.sheet);
            if (!index)
                throw unknownName("sheet", m_request.sheet, m_plan.sheets);
            std::erase_if(sheets, [&](const Sheet& sheet) { return sheet.name != m_plan.sheets[*index]; });
        }
        const Header header = findHeader(sheets, m_type, m_request.columns);
        m_plan.columns = header.columns;
        chooseFields(header);
        if (m_plan.problemCount == 0) {
            read(header.sheet->lines[header.index], std::span(header.sheet->lines).subspan(header.index + 1));
            compare();
        }
        if (m_plan.problemCount == 0)
            propose(header);
        std::ranges::stable_sort(m_plan.problems, {}, &ImportProblem::line);
        return std::move(m_plan);
    }

private:
    void note(qint64 line, const QString& message, const QString& settledBy = {})
    {
        if (m_plan.problemCount++ < static_cast<qint64>(problemsListed))
            m_plan.problems.push_back({line, message, settledBy});
    }

    void chooseFields(const Header& header)
    {
        const qint64 line = header.sheet->lines[header.index].number;
        if (!header.rivals.isEmpty()) {
            note(
                0,
                QString("The sheets %1 and %2 both fit.").arg(inQuotes(header.sheet->name), inQuotes(header.rivals[0])),
                "sheet");
        }
        if (header.sheet->openQuote > 0)
            note(header.sheet->openQuote, "A quotation mark opens here, and none closes it.");
        QStringList names;
        for (std::size_t index = 0; index < header.columns.size(); ++index) {
            const QString& field = header.columns[index].field;
            if (names.contains(field)) {
                note(line, QString("Two columns are for the field %1.").arg(field), "columns");
            } else if (!field.isEmpty()) {
                names << field;
                m_positions.push_back(index);
            }
        }
        if (names.isEmpty()) {
            return note(line,
                        QString("No heading names a field of %1, which has %2.")
                            .arg(m_type.name, shortened(namesOf(m_type.columns).join(", "), 300)),
                        "columns");
        }
        chooseKey(names, line);
        const Rows samples = need(m_source.source->read({.sql = sampleSql(m_type.name, names)}));
        for (qsizetype index = 0; index < names.size(); ++index) {
            std::vector<Json> cells;
            for (const Json& row : samples.rows) {
                if (const Json& cell = row[index]; !cell.is_null() && cell != Json(""))
                    cells.push_back(cell);
            }
            m_fields.emplace_back(*std::ranges::find(m_type.columns, names[index], &Field::name), cells);
        }
    }

    void chooseKey(const QStringList& names, qint64 line)
    {
        const QStringList known = namesOf(m_type.columns);
        for (const QString& part : m_request.key.isEmpty() ? m_type.key : m_request.key) {
            const std::optional<qsizetype> heading = indexOfName(headings(), part);
            const std::optional<qsizetype> field = indexOfName(known, heading ? m_plan.columns[*heading].field : part);
            if (!field)
                throw unknownName("field", part, known);
            m_plan.key << known[*field];
            if (names.contains(known[*field]))
                m_sql.key.push_back(names.indexOf(known[*field]));
        }
        // Without its key in the file, every row can only be new.
        const bool isAllNew = m_request.insert && m_request.key.isEmpty() && m_sql.key.empty();
        if (m_plan.key.isEmpty() && !isAllNew)
            note(0, m_type.name + " has no primary key to match rows by.", "key");
        else if (std::ssize(m_sql.key) < m_plan.key.size() && !isAllNew)
            note(line, QString("Rows are matched by %1, which the file lacks.").arg(m_plan.key.join(" and ")), "key");
    }

    [[nodiscard]] QStringList headings() const
    {
        QStringList all;
        for (const ImportColumn& column : m_plan.columns)
            all << (column.field.isEmpty() ? QString() : column.heading);
        return all;
    }

    [[nodiscard]] const Cell& cellOf(const Line& line, std::size_t field) const
    {
        static const Cell empty;
        return m_positions[field] < line.cells.size() ? line.cells[m_positions[field]] : empty;
    }

    /// What was said counts first, then what the column shows. A decimal mark is the same all over a file, but dates
    /// are often pasted in from elsewhere.
    [[nodiscard]] std::vector<Habits> habitsIn(std::span<const Line> lines) const
    {
        std::vector<Habits> habits(m_fields.size(), {m_request.decimal, m_request.dates});
        std::optional<DecimalMark> common;
        for (std::size_t field = 0; field < m_fields.size(); ++field) {
            for (const Line& line : lines)
                m_fields[field].learn(cellOf(line, field), habits[field]);
            common = common ? common : habits[field].decimal;
        }
        for (Habits& own : habits)
            own.decimal = own.decimal ? own.decimal : common;
        return habits;
    }

    void read(const Line& heading, std::span<const Line> lines)
    {
        const std::vector<Habits> habits = habitsIn(lines);
        m_plan.rows = std::ssize(lines);
        const qsizetype usualWidth =
            lines.empty() ? 0 : std::max(heading.width, std::ranges::min_element(lines, {}, &Line::width)->width);
        for (const Line& line : lines) {
            // A stray separator moves a value into the last column, where an empty cell then hides that there is one
            // more.
            const bool isShifted = line.width > usualWidth && line.cells.size() == m_plan.columns.size();
            if (isShifted || line.cells.size() > m_plan.columns.size()
                || line.width <= static_cast<qsizetype>(m_positions.back())) {
                note(line.number,
                     QString("It has %1, but the header has %2.")
                         .arg(counted(isShifted ? line.width : std::ssize(line.cells), "cell"))
                         .arg(m_plan.columns.size()));
                continue;
            }
            const qint64 problemsBefore = m_plan.problemCount;
            Entry entry{line.number};
            for (std::size_t field = 0; field < m_fields.size(); ++field) {
                const Cell& cell = cellOf(line, field);
                const FieldReader::Reading reading = m_fields[field].read(cell, habits[field]);
                if (!reading.fault.isEmpty()) {
                    note(line.number,
                         QString("%1 under %2 %3.")
                             .arg(inQuotes(cell.text), m_plan.columns[m_positions[field]].heading, reading.fault),
                         reading.settledBy);
                }
                entry.values << reading.value;
            }
            if (m_plan.problemCount == problemsBefore)
                m_entries.push_back(std::move(entry));
        }
    }

    [[nodiscard]] QStringList keyOf(const Entry& entry) const
    {
        QStringList key;
        for (const qsizetype field : m_sql.key)
            key << entry.values[field];
        return key;
    }

    [[nodiscard]] QString keyNamed(const Entry& entry) const
    {
        return m_plan.key.join(", ") + ' ' + inQuotes(keyOf(entry).join(", "));
    }

    void compare()
    {
        std::map<QStringList, qint64> lineOfKey;
        std::vector<const Entry*> keyed;
        for (const Entry& entry : m_entries) {
            const QStringList key = keyOf(entry);
            if (key.isEmpty() || key.contains(QString()))
                addNew(entry, QString("Its %1 is empty.").arg(m_plan.key.join(" or ")));
            else if (const auto [first, isNew] = lineOfKey.emplace(key, entry.line); isNew)
                keyed.push_back(&entry);
            else
                note(entry.line, QString("%1 is on line %2 too.").arg(keyNamed(entry), QString::number(first->second)));
        }
        // Checking a long list of keys takes as long as finding their rows, so the next is under way meanwhile.
        const auto partFrom = [&keyed](std::size_t start) {
            return Entries(keyed).subspan(start, std::min(keysAtOnce, keyed.size() - start));
        };
        std::future<Result<Rows>> next = keyed.empty() ? std::future<Result<Rows>>() : lookUp(partFrom(0));
        for (std::size_t start = 0; start < keyed.size(); start += keysAtOnce) {
            std::future<Result<Rows>> current = std::exchange(next, {});
            if (start + keysAtOnce < keyed.size())
                next = lookUp(partFrom(start + keysAtOnce));
            compare(partFrom(start), need(current.get()));
        }
    }

    [[nodiscard]] std::future<Result<Rows>> lookUp(Entries entries) const
    {
        return std::async(std::launch::async, [this, entries] {
            return m_source.source->read({.sql = m_sql.lookUp(entries), .maxRows = maxSheetRows});
        });
    }

    void compare(Entries entries, const Rows& found)
    {
        if (found.cut)
            return note(0, QString("Too many or too large rows of %1 have these keys.").arg(m_type.name), "key");
        std::multimap<qint64, const Json*> rows;
        for (const Json& row : found.rows)
            rows.emplace(row[0].get<qint64>(), &row);
        for (qint64 position = 0; position < std::ssize(entries); ++position) {
            const Entry& entry = *entries[position];
            const auto count = static_cast<qint64>(rows.count(position));
            if (count == 0)
                addNew(entry, QString("No row of %1 has %2.").arg(m_type.name, keyNamed(entry)));
            else if (count == 1)
                addChanged(entry, *rows.find(position)->second);
            else
                note(entry.line, QString("%1 have %2.").arg(counted(count, "row"), keyNamed(entry)), "key");
        }
    }

    void addNew(const Entry& entry, const QString& objection)
    {
        if (!m_request.insert)
            return note(entry.line, objection, "insert");
        FieldSet given;
        for (qsizetype index = 0; index < std::ssize(m_fields); ++index) {
            const Field& field = m_fields[index].field();
            if (!entry.values[index].isEmpty() || (!field.isNumbered && field.defaultSql.isEmpty()))
                given.push_back(index);
        }
        if (given.empty() || entry.values.join(QString()).isEmpty())
            return note(entry.line, "It has no value for any field.");
        requireValues(entry, given);
        m_inserts[given].push_back(&entry);
        ++m_plan.inserts;
    }

    void addChanged(const Entry& entry, const Json& row)
    {
        FieldSet changed;
        Json key = Json::array();
        for (qsizetype index = 0; index < std::ssize(m_fields); ++index) {
            if (std::ranges::count(m_sql.key, index) > 0)
                key.push_back(row[index + 1]);
            else if (!m_fields[index].holds(row[index + 1], entry.values[index]))
                changed.push_back(index);
        }
        // The database may hold two keys equal that differ in case.
        if (const auto [first, isNew] = m_lineOfRow.emplace(key, entry.line); !isNew)
            note(entry.line, QString("%1 is on line %2 too.").arg(keyNamed(entry), QString::number(first->second)));
        if (changed.empty())
            return;
        requireValues(entry, changed);
        m_updates[changed].push_back(&entry);
        ++m_plan.updates;
    }

    void requireValues(const Entry& entry, const FieldSet& written)
    {
        for (const qsizetype index : written) {
            const FieldReader& reader = m_fields[index];
            const bool isKey = std::ranges::count(m_sql.key, index) > 0;
            if (entry.values[index].isEmpty() && (isKey || (!reader.field().nullable && reader.literal({}) == "NULL")))
                note(entry.line, m_plan.columns[m_positions[index]].heading + " is empty, but must have a value.");
        }
    }

    void propose(const Header& header)
    {
        QStringList statements;
        for (const auto& [changed, entries] : m_updates)
            statements << m_sql.update(changed, entries);
        for (const auto& [given, entries] : m_inserts)
            statements << m_sql.insert(given, entries);
        if (statements.isEmpty())
            return note(0,
                        m_plan.rows == 0 ? "The file has no rows below its header."
                                         : m_type.name + " has these values already.");
        const Json params = {{"source", m_source.config.name}, {"sql", statements}};
        if (toBytes(params).size() > maxInputBytes - maxHeaderBytes)
            return note(0, "As SQL, the changes are past the limit of 4 MiB. Split the file.");

        const QString file = m_request.file.isEmpty() ? "a spreadsheet" : shortened(m_request.file, 60);
        QStringList remarks{QString("The file has %1.").arg(counted(m_plan.rows, "row"))};
        if (const auto unchanged = m_plan.rows - m_plan.updates - m_plan.inserts; unchanged > 0)
            remarks << QString("%1 would change nothing.").arg(counted(unchanged, "row"));
        QStringList leftOut;
        for (const ImportColumn& column : m_plan.columns) {
            if (column.field.isEmpty() && !column.heading.isEmpty())
                leftOut << inQuotes(column.heading);
        }
        if (!leftOut.isEmpty())
            remarks << QString("Columns left out: %1.").arg(shortened(leftOut.join(", "), 500));
        if (!header.sheet->encoding.isEmpty())
            remarks << QString("Its encoding seems to be %1.").arg(header.sheet->encoding);
        m_plan.proposal = {.action = editRowsAction,
                           .params = params,
                           .reason = remarks.join(' '),
                           .title = QString("Import %1 into %2").arg(file, shortened(m_type.name, 40))};
    }

    const Catalog::Entry& m_source;
    const ObjectType& m_type;
    const PlanImport& m_request;
    ImportPlan m_plan;
    std::vector<FieldReader> m_fields;
    std::vector<std::size_t> m_positions; ///< Of each field's column in the sheet.
    ImportSql m_sql;
    std::vector<Entry> m_entries;
    std::map<Json, qint64> m_lineOfRow;
    std::map<FieldSet, std::vector<const Entry*>> m_updates; ///< By the fields that change.
    std::map<FieldSet, std::vector<const Entry*>> m_inserts; ///< By the fields that are not left to their defaults.
};

} // namespace
} // namespace sheets

Result<ImportPlan> planImport(const Catalog& catalog, const PlanImport& request)
{
    return arguments::caught([&] {
        const Catalog::Entry& entry = *arguments::need(catalog.source(request.source));
        if (!entry.config.edits) {
            throw Error{ErrorCode::Refused,
                        QString(R"(The source %1 takes no imports. That needs "edits": true in belay.json.)")
                            .arg(inQuotes(entry.config.name))};
        }
        const Ontology ontology = arguments::need(entry.source->describe());
        const std::optional<qsizetype> index = indexOfName(namesOf(ontology.types), request.table);
        if (!index)
            throw unknownName("table", request.table, namesOf(ontology.types), ErrorCode::NotFound);
        return sheets::Importer(entry, ontology.types[*index], request).run();
    });
}

} // namespace belay
