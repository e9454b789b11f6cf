#pragma once

#include <QLineEdit>
#include <QTimer>

namespace belay {

/// A field whose text starts a search. A search may read a great deal, so it waits for a pause in the typing.
class FilterField : public QLineEdit
{
    Q_OBJECT

public:
    FilterField(const QString& name, const QString& placeholder);

    [[nodiscard]] QString value() const { return text().trimmed(); }

signals:
    /// Only by the user.
    void settled();

private:
    void keyPressEvent(QKeyEvent* event) override;

    QTimer m_pause;
};

} // namespace belay
