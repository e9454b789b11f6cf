#include "app/tools/sheets/header.h"

#include "models/base/name_lookup.h"
#include "models/base/result.h"

#include <algorithm>
#include <map>

namespace belay::sheets {
namespace {

/// How far down a title and its notes may have pushed the header.
constexpr std::size_t linesAboveHeader = 30;

/// The same for "Unit price", "UnitPrice" and "unit_price".
QString essenceOf(const QString& name)
{
    QString letters = name.normalized(QString::NormalizationForm_KD).toCaseFolded();
    letters.removeIf([](QChar letter) { return !letter.isLetterOrNumber(); });
    return letters;
}

class Matcher
{
public:
    Matcher(const ObjectType& type, const Json& chosen) : m_names(namesOf(type.columns))
    {
        for (const Field& field : type.columns) {
            if (!field.isComputed)
                m_byEssence.emplace(essenceOf(field.name), field.name);
        }
        for (const auto& item : chosen.items()) {
            const QString field = stringIn(item.value());
            const std::optional<qsizetype> index = indexOfName(m_names, field);
            if (!index && !field.isEmpty())
                throw unknownName("field", field, m_names);
            m_chosen[QString::fromStdString(item.key()).toCaseFolded()] = index ? m_names[*index] : QString();
        }
    }

    [[nodiscard]] QString fieldFor(const QString& heading) const
    {
        if (const auto chosen = m_chosen.find(heading.toCaseFolded()); chosen != m_chosen.end())
            return chosen->second;
        QStringList alike;
        for (auto [each, end] = m_byEssence.equal_range(essenceOf(heading)); each != end; ++each)
            alike << each->second;
        const QString field = alike.contains(heading) ? heading : alike.size() == 1 ? alike.front() : QString();
        const bool isTaken = std::ranges::any_of(m_chosen, [&field](const auto& pair) { return pair.second == field; });
        return isTaken || heading.isEmpty() ? QString() : field;
    }

    [[nodiscard]] qsizetype matchesIn(const Line& line) const
    {
        return std::ranges::count_if(line.cells, [this](const Cell& cell) { return !fieldFor(cell.text).isEmpty(); });
    }

private:
    QStringList m_names;
    std::multimap<QString, QString> m_byEssence;
    std::map<QString, QString> m_chosen;
};

} // namespace

Header findHeader(const std::vector<Sheet>& sheets, const ObjectType& type, const Json& chosen)
{
    const Matcher matcher(type, chosen);
    Header header;
    // Where no name is known, the first of the widest lines is the likeliest.
    std::pair<qsizetype, qsizetype> best(0, 0);
    for (const Sheet& sheet : sheets) {
        for (std::size_t index = 0; index < std::min(sheet.lines.size(), linesAboveHeader); ++index) {
            const qsizetype matches = matcher.matchesIn(sheet.lines[index]);
            const std::pair<qsizetype, qsizetype> fit(matches, matches > 0 ? 0 : std::ssize(sheet.lines[index].cells));
            if (fit > best)
                header = {&sheet, index};
            else if (fit == best && matches > 0 && sheet.name != header.sheet->name)
                header.rivals << sheet.name;
            best = std::max(best, fit);
        }
    }
    if (!header.sheet)
        throw Error{ErrorCode::Invalid, "The file is empty."};

    const std::vector<Line>& lines = header.sheet->lines;
    const std::vector<Cell>& below = lines[std::min(header.index + 1, lines.size() - 1)].cells;
    QStringList headings;
    for (const Cell& cell : lines[header.index].cells) {
        const std::size_t index = header.columns.size();
        header.columns.push_back(
            {cell.text, matcher.fieldFor(cell.text), index < below.size() ? below[index].text : ""});
        headings << cell.text;
    }
    for (const auto& item : chosen.items()) {
        if (const QString heading = QString::fromStdString(item.key());
            !headings.contains(heading, Qt::CaseInsensitive))
            throw unknownName("heading", heading, headings);
    }
    return header;
}

} // namespace belay::sheets
