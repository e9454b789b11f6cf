#pragma once

#include "models/protocol/update.h"
#include "views/theme/theme.h"

#include <QWidget>

namespace belay {

/// A state is always shown as a shape, a word and a colour together.
struct Status
{
    QString icon;
    QString word;
    Tone tone = Tone::Muted;
};

Status statusOf(const Session& session);
Status statusOf(const Action& action);
Status statusOf(Severity severity);

/// The "working" shape turns with the clock.
void paintStatusIcon(QPainter& painter, const QRect& rect, const Status& status);

QSize chipSize(const Status& status);
void paintChip(QPainter& painter, const QRect& rect, const Status& status);

class StatusChip : public QWidget
{
    Q_OBJECT

public:
    explicit StatusChip(const QString& name, QWidget* parent = nullptr);

    void setStatus(const Status& status);

private:
    void paintEvent(QPaintEvent* event) override;

    Status m_status;
};

} // namespace belay
