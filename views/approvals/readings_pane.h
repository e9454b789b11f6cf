#pragma once

#include "models/client/connection.h"
#include "views/common/text.h"

#include <QListWidget>

namespace belay {

class FilterField;

/// What an agent had read before it wrote a card, so that an instruction planted in a row can be traced. It reads
/// nothing while it is hidden.
class ReadingsPane : public QWidget
{
    Q_OBJECT

public:
    explicit ReadingsPane(Connection& connection);

    void display(const ActionId& id);

private:
    void read();
    void take(const Result<Trace>& trace);
    void open(int row);
    void showEvent(QShowEvent* event) override;

    Connection& m_connection;
    ActionId m_id;
    Trace m_trace;
    int m_request = 0;
    FilterField* m_filter;
    Label* m_note = new Label({}, Type::Small, Tone::Muted, "readingsNote");
    QListWidget* m_list = new QListWidget;
};

} // namespace belay
