#pragma once

#include "app/config/config.h"
#include "models/client/connection.h"

#include <set>

namespace belay {

class TowerPeers;

/// What a tower needs besides the engine. Any thread may call the functions.
struct TowerSetting
{
    std::function<std::shared_ptr<const Config>()> config;
    std::function<QString()> readOnlyLink; ///< Empty while there is none.
    std::function<Timestamp()> clock;
    QProcessEnvironment environment;
    std::function<Result<Pairing>(const Actor&)> pairPhone;
};

/// A connection to an engine that also answers the tower's queries. So other towers and Herdr are read beside the
/// engine wherever the client is, and whatever a client had followed ends with its connection.
class TowerConnection : public Connection
{
    Q_OBJECT

public:
    /// `engine` acts as `actor`.
    TowerConnection(std::unique_ptr<Connection> engine, Actor actor, TowerSetting setting);
    ~TowerConnection() override;

    void submit(const CommandId& id, Command command, Callback<Json> done) override;
    void fetch(Query query, Callback<Json> done) override;

    [[nodiscard]] ConnectionState state() const override { return m_engine->state(); }
    [[nodiscard]] std::optional<Error> failure() const override { return m_engine->failure(); }
    [[nodiscard]] QString location() const override { return m_engine->location(); }

private:
    struct Reading
    {
        QString name;
        std::vector<TowerRow> work;
        Callback<Json> done;
    };

    void answer(const GetTower& query, const Callback<Json>& done);
    void answer(const LeaveTower& query, const Callback<Json>& done);
    void answer(const GetReadOnlyLink& query, const Callback<Json>& done);
    void answer(const GetTowerLink& query, const Callback<Json>& done);
    void answer(const PairPhone& query, const Callback<Json>& done) const;

    void readWork(const QString& name, const GetTower& query, const Callback<Json>& done);
    void readSessions(Timestamp now, const Callback<Page<Session>>& done);
    void addOthers(Reading reading, const GetTower& query);
    void reply(Reading reading, std::vector<TowerRow> others) const;
    TowerPeers& peers();
    void settle();

    std::unique_ptr<Connection> m_engine;
    Actor m_actor;
    TowerSetting m_setting;
    Overview m_overview;
    std::set<QString> m_watchers;
    std::vector<Reading> m_awaitingOthers;
    std::unique_ptr<TowerPeers> m_peers;
};

} // namespace belay
