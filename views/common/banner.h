#pragma once

#include "views/common/status.h"
#include "views/common/text.h"

#include <QBoxLayout>

namespace belay {

/// A tinted message with a shape at its left and room for buttons at its right. It is hidden while it has no text.
class Banner : public QWidget
{
    Q_OBJECT

public:
    enum Shape { Rounded, FullWidth, Bare };

    explicit Banner(const QString& name, Shape shape = Rounded);

    void display(const Status& status, const QString& text);
    void displayError(const QString& text);
    void clear() { displayError({}); }
    void addButton(QAction* action);

private:
    void paintEvent(QPaintEvent* event) override;

    Shape m_shape;
    Status m_status;
    Paragraph* m_text;
    QBoxLayout* m_layout;
};

} // namespace belay
