#include "models/items/rules_model.h"

#include "models/items/wording.h"

namespace belay {

RulesModel::RulesModel(Connection& connection, QObject* parent)
    : ListedModel(connection, Order::OldestFirst, Paging::OnDemand, parent)
{
    connect(&connection, &Connection::updated, this, [this](const Update& update) {
        const auto changesRules = [](const Event& event) {
            return event.type == EventType::RuleAdded || event.type == EventType::RuleRevoked;
        };
        if (update.toolsChanged || std::ranges::any_of(update.events, changesRules))
            refresh();
    });
    RulesModel::requestPage({});
}

void RulesModel::requestPage(Cursor /*after*/)
{
    read(ListRules{}, [this](Page<Rule> page) {
        if (encode(page.items) != encode(m_rows))
            resetRows(std::move(page.items));
    });
}

int RulesModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : 4;
}

QVariant RulesModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid() || role != Qt::DisplayRole)
        return {};
    Rule rule = at(index.row());
    if (rule.tool == "edit_rows")
        rule.tool = Wording::tool(rule.tool);
    // One that belay.json does not name is called after its place there, which says nothing.
    const QStringList cells{describeRule(rule), reachOf(rule), rule.createdBy.isEmpty() ? "belay.json" : rule.createdBy,
                            rule.name.startsWith("rules[") ? QString() : rule.name};
    return Wording::line(cells.at(index.column()));
}

QVariant RulesModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    return QStringList{tr("Rule"), tr("Holds"), tr("From"), tr("Name")}.value(section);
}

QString RulesModel::reachOf(const Rule& rule)
{
    QStringList bounds;
    if (!rule.sessionId.isEmpty())
        bounds << tr("in %1").arg(rule.sessionId.text);
    if (rule.expiresAt)
        bounds << tr("until %1").arg(Wording::moment(*rule.expiresAt));
    return bounds.isEmpty() ? tr("always") : bounds.join(", ");
}

} // namespace belay
