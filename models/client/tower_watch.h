#pragma once

#include "models/client/connection.h"
#include "models/client/read_pacer.h"

namespace belay {

/// Whether a tower read before the update may now be out of date.
bool touchesTower(const Update& update);

/// The tower at the other end of a connection, kept current for as long as this object lives.
class TowerWatch : public QObject
{
    Q_OBJECT

public:
    explicit TowerWatch(Connection& connection, QObject* parent = nullptr);
    ~TowerWatch() override;

    /// The last good reading, which outlasts a lost connection.
    [[nodiscard]] const std::optional<Tower>& tower() const { return m_tower; }
    /// Why the latest reading failed, if it did.
    [[nodiscard]] const std::optional<Error>& failure() const { return m_failure; }

signals:
    void changed();

private:
    void read();
    void take(Result<Tower> tower);

    QPointer<Connection> m_connection;
    QString m_name = randomText(12);
    ReadPacer m_pacer{[this] { read(); }, this};
    std::optional<Tower> m_tower;
    std::optional<Error> m_failure;
};

} // namespace belay
