#include "models/items/tokens_model.h"

#include "models/items/wording.h"

namespace belay {

TokensModel::TokensModel(Connection& connection, QObject* parent)
    : ListedModel(connection, Order::OldestFirst, Paging::OnDemand, parent)
{
    connect(&connection, &Connection::updated, this, [this](const Update& update) {
        const auto changesTokens = [](const Event& event) {
            return event.type == EventType::TokenAdded || event.type == EventType::TokenRevoked;
        };
        if (std::ranges::any_of(update.events, changesTokens))
            refresh();
    });
    TokensModel::requestPage({});
}

void TokensModel::requestPage(Cursor /*after*/)
{
    read(ListTokens{}, [this](Page<AccessToken> page) {
        std::ranges::sort(page.items, {},
                          [](const AccessToken& token) { return std::pair(actorOf(token).person, token.name); });
        if (encode(page.items) != encode(m_rows))
            resetRows(std::move(page.items));
    });
}

int TokensModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : 6;
}

QVariant TokensModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid() || role != Qt::DisplayRole)
        return {};
    const AccessToken& token = at(index.row());
    const auto when = [](const std::optional<Timestamp>& time) { return time ? Wording::moment(*time) : tr("never"); };
    const QStringList cells{
        actorOf(token).person,   nameOf(token.role),
        token.groups.join(", "), token.name,
        when(token.lastUsedAt),  hasExpired(token, currentTime()) ? tr("expired") : when(token.expiresAt)};
    return Wording::line(cells.at(index.column()));
}

QVariant TokensModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    return QStringList{tr("Person"), tr("Role"), tr("Groups"), tr("Token"), tr("Last used"), tr("Expires")}.value(
        section);
}

} // namespace belay
