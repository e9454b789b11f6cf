#include "views/shell/finder.h"

#include "models/client/replies.h"
#include "models/items/wording.h"
#include "models/presentation/card_wording.h"

namespace belay {

bool holdsWords(const QString& name, const QString& text)
{
    return std::ranges::all_of(text.split(' ', Qt::SkipEmptyParts),
                               [&name](const QString& word) { return name.contains(word, Qt::CaseInsensitive); });
}

Finder::Finder(Connection& connection) : m_connection(connection) { }

void Finder::find(const QString& text)
{
    m_text = text.trimmed();
    m_cards.clear();
    if (m_text.isEmpty())
        return;
    if (!m_named)
        readNames();
    ++m_awaited;
    m_connection.query(GetAction{ActionId{m_text}}, this, [this, asked = m_text](const Result<Action>& action) {
        if (action && asked == m_text) {
            m_cards = {{CardWording::title(*action), tr("Card"), [this, id = action->id] { emit actionChosen(id); }}};
        }
        answered();
    });
}

void Finder::readNames()
{
    m_named.emplace();
    m_awaited += 2;
    m_connection.query(OutlineCatalog{}, this, [this](const Result<CatalogOutline>& outline) {
        for (const SourceOutline& source : outline ? outline->sources : std::vector<SourceOutline>()) {
            for (const ObjectType& type : source.ontology.types) {
                m_named->push_back(
                    {Wording::line(type.name),
                     (type.isView ? tr("View in %1") : tr("Table in %1")).arg(Wording::line(source.name)),
                     [this, in = source.name, table = type.name] { emit tableChosen(in, table); }});
            }
        }
        answered();
    });
    queryAll(m_connection, ListDashboards{}, this, [this](const Result<std::vector<Dashboard>>& dashboards) {
        for (const Dashboard& dashboard : dashboards ? *dashboards : std::vector<Dashboard>()) {
            m_named->push_back({Wording::line(dashboard.title), tr("Dashboard"),
                                [this, id = dashboard.id] { emit dashboardChosen(id); }});
        }
        answered();
    });
}

void Finder::answered()
{
    --m_awaited;
    emit changed();
}

std::vector<Destination> Finder::found() const
{
    constexpr std::size_t mostNamed = 50;
    if (m_text.isEmpty())
        return {};
    std::vector<Destination> matches;
    std::ranges::copy_if(*m_named, std::back_inserter(matches),
                         [this](const Destination& named) { return holdsWords(named.name, m_text); });
    // The shortest is the closest: "film" before "film_actor".
    std::stable_sort(matches.begin(), matches.end(), [](const Destination& left, const Destination& right) {
        return left.name.size() < right.name.size();
    });
    matches.resize(std::min(matches.size(), mostNamed));
    matches.insert(matches.end(), m_cards.begin(), m_cards.end());
    return matches;
}

} // namespace belay
