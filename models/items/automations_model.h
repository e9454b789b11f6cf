#pragma once

#include "models/items/listed_model.h"
#include "models/items/records_model.h"

#include <QCoreApplication>

namespace belay {

/// The workspace's automations, by name, kept current.
class AutomationsModel : public ListedModel<std::vector<Automation>>
{
    Q_OBJECT

public:
    explicit AutomationsModel(Connection& connection, QObject* parent = nullptr);

    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;

    /// One or two words.
    static QString stateOf(const Automation& automation);

private:
    void requestPage(Cursor after) override;

    std::vector<Automation> m_reading;
};

/// Runs of automations, newest first.
class RunsModel : public RecordsModel<ListSessions, Session>
{
    Q_DECLARE_TR_FUNCTIONS(RunsModel)

public:
    /// Those of one automation. Without a name, those whose report is in the inbox.
    RunsModel(Connection& connection, QString automation, QObject* parent);

    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;

private:
    [[nodiscard]] bool lists(const Session& session) const override;

    QString m_automation;
};

} // namespace belay
