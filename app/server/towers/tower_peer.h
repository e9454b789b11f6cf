#pragma once

#include "models/client/read_pacer.h"
#include "models/records/tower.h"

namespace belay {

/// Something outside the workspace that has a row in the tower. It reads itself from when it is made, and everything
/// that it started ends with it.
class TowerPeer : public QObject
{
    Q_OBJECT

public:
    /// Whether it has answered or failed to. That takes at most 3 s.
    [[nodiscard]] bool isSettled() const { return m_settled; }
    /// None until it is settled, or if it is not there at all.
    [[nodiscard]] const std::optional<TowerRow>& row() const { return m_row; }

    void refresh() { m_pacer.readNow(); }

signals:
    void changed();

protected:
    /// `blank` has the row's id, role and name.
    TowerPeer(TowerRow blank, QObject* parent);

    /// Starts a reading, which ends with `finishReading`.
    virtual void read() = 0;
    void finishReading();
    void requestReading() { m_pacer.request(); }

    void show(WorkState state, std::vector<TowerRow> children = {});
    /// Every reader of the tower sees `reason`.
    void showUnreachable(const QString& reason);
    void showNothing() { setRow({}); }

    /// Called when a reading has taken 3 s.
    virtual void runOutOfTime();

private:
    void setRow(std::optional<TowerRow> row);

    TowerRow m_blank;
    std::optional<TowerRow> m_row;
    bool m_settled = false;
    QTimer m_deadline{this};
    ReadPacer m_pacer;
};

} // namespace belay
