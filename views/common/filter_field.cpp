#include "views/common/filter_field.h"

#include "views/theme/theme.h"

#include <QKeyEvent>

namespace belay {

FilterField::FilterField(const QString& name, const QString& placeholder)
{
    setObjectName(name);
    setAccessibleName(placeholder);
    setPlaceholderText(placeholder);
    setTextMargins(space::xs, 0, space::xs, 0);
    m_pause.setSingleShot(true);
    m_pause.setInterval(150);
    connect(this, &QLineEdit::textEdited, &m_pause, qOverload<>(&QTimer::start));
    connect(&m_pause, &QTimer::timeout, this, &FilterField::settled);
}

void FilterField::keyPressEvent(QKeyEvent* event)
{
    // In a dialog, Escape means closing it.
    if (event->key() != Qt::Key_Escape || window()->windowType() == Qt::Dialog)
        return QLineEdit::keyPressEvent(event);
    clear();
    m_pause.start();
}

} // namespace belay
