#include "app/sources/relational/lookups.h"

#include "app/config/message_template.h"
#include "app/sources/relational/failure.h"
#include "app/sources/relational/values.h"
#include "models/base/cell.h"
#include "models/base/name_lookup.h"
#include "models/base/text.h"

namespace belay::relational {
namespace {

constexpr qsizetype longestValueInMessage = 80;

QString textInMessage(const Json& value)
{
    if (!value.is_array())
        return shortened(cellText(value), longestValueInMessage);
    QStringList items;
    for (const Json& item : value)
        items << (item.is_object() ? '(' + keyText(item) + ')' : cellText(item));
    return shortened(items.join(", "), longestValueInMessage);
}

[[noreturn]] void refuseRowless(const QString& let)
{
    fail(ErrorCode::CheckFailed,
         QString("The action looks up %1, and finds no row for these parameters.").arg(inQuotes(let)));
}

qsizetype placeOfColumn(const QStringList& columns, const QString& name, const QStringList& hiddenNames)
{
    const std::optional<qsizetype> place = indexOfName(columns, name);
    if (!place) {
        QStringList visible = columns;
        visible.removeIf([&](const QString& column) { return hiddenNames.contains(column, Qt::CaseInsensitive); });
        fail(ErrorCode::Invalid, withoutNames(unknownName("column", name, visible).message, hiddenNames));
    }
    if (columns.count(columns[*place]) > 1) {
        fail(ErrorCode::Invalid,
             withoutNames(QString("Several columns are called %1. Rename one with AS.").arg(inQuotes(name)),
                          hiddenNames));
    }
    return *place;
}

} // namespace

Lookups::Lookups(Session& session, const Script& script, Mode mode) : m_script(script), m_values(script.plan.values)
{
    if (script.lets.empty())
        return;
    const std::set<QString> hidden = script.hiddenParameters(session.layout());
    const QStringList hiddenNames = session.layout().hiddenNames();
    for (std::size_t index = 0; index < script.lets.size(); ++index) {
        const Step& step = script.lets[index];
        const QString& let = script.plan.lets[index].name;
        blaming(step.label, [&] {
            const Session::Found found = session.lookUp(script, step, m_values, mode == Mode::Run);
            if (found.rows.size() > 1)
                fail(ErrorCode::CheckFailed, "It finds several rows for these parameters, and must find one.");
            if (found.rows.empty())
                m_rowless << let;
            for (const auto& [parameter, used] : script.bindings.letColumns()) {
                if (used.let != let)
                    continue;
                const qsizetype place = placeOfColumn(found.columns, used.column, hiddenNames);
                const Json cell = found.rows.empty() ? Json() : found.rows[0][place];
                m_texts[parameter] = hidden.contains(parameter) ? "(hidden)" : textInMessage(cell);
                m_values[parameter.toStdString()] =
                    found.types.empty() ? cell : Json{{"cell", cell}, {"type", found.types[place]}};
            }
        });
    }
}

void Lookups::requireRows() const
{
    if (!m_rowless.isEmpty())
        refuseRowless(m_rowless.front());
}

QString Lookups::worded(const QString& message) const
{
    const auto wording = [this](const Placeholder& placeholder) {
        if (placeholder.column.isEmpty())
            return textInMessage(cellAt(m_script.plan.given, placeholder.name));
        if (m_rowless.contains(placeholder.name))
            refuseRowless(placeholder.name);
        return m_texts.at(m_script.bindings.parameterFor({placeholder.name, placeholder.column}));
    };
    return revealInvisible(filledIn(message, wording).simplified());
}

} // namespace belay::relational
