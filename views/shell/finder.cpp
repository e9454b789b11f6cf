#include "views/shell/finder.h"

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
    m_cardIds.clear();
    if (m_text.isEmpty())
        return;
    if (!m_named)
        readNames();
    const auto take = [this, asked = m_text](const Action& action) {
        if (asked != m_text || !m_cardIds.insert(action.id).second)
            return;
        m_cards.push_back({cardTitle(action), tr("Card · %1").arg(CardWording::status(action).label),
                           [this, id = action.id] { emit actionChosen(id); }});
    };
    // By its whole id a card is found however old it is, and by a part of that or by its words among the latest.
    constexpr int mostCards = 5;
    constexpr qsizetype shortestSought = 3;
    ++m_awaited;
    m_connection.query(GetAction{ActionId{m_text}}, this, [this, take](const Result<Action>& action) {
        if (action)
            take(*action);
        answered();
    });
    if (m_text.size() < shortestSought)
        return;
    ++m_awaited;
    m_connection.query(SearchActions{.text = m_text, .limit = mostCards}, this,
                       [this, take](const Result<Page<Action>>& page) {
                           if (page)
                               std::ranges::for_each(page->items, take);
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
    m_connection.query(ListDashboards{.limit = maxPageSize}, this, [this](const Result<Page<Dashboard>>& dashboards) {
        for (const Dashboard& dashboard : dashboards ? dashboards->items : std::vector<Dashboard>()) {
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
