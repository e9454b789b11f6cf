#include "views/data/key_picker.h"

#include "models/base/cell.h"
#include "models/base/text.h"
#include "models/items/wording.h"
#include "views/theme/theme.h"

#include <QAbstractItemView>
#include <QAction>
#include <QCompleter>
#include <QKeyEvent>
#include <QPainter>

namespace belay {
namespace {

constexpr int keyRole = Qt::UserRole;

/// Its key, and the first few of its texts.
QString captionOfObject(const Json& row, qsizetype keyColumn)
{
    QStringList parts{cellText(row[keyColumn])};
    for (qsizetype column = 0; column < std::ssize(row) && parts.size() < 4; ++column) {
        if (column != keyColumn && !stringIn(row[column]).isEmpty())
            parts << shortened(stringIn(row[column]), 40);
    }
    return Wording::line(parts.join("  ·  "));
}

} // namespace

QAction* addOpener(QLineEdit* edit, const QString& text)
{
    constexpr int sharpExtent = 2 * iconExtent;
    QPixmap arrow(sharpExtent, sharpExtent);
    arrow.fill(Qt::transparent);
    QPainter painter(&arrow);
    paintIcon(painter, arrow.rect(), "down", colorOf(Tone::Muted), sharpExtent);
    painter.end();
    QAction* open = edit->addAction(arrow, QLineEdit::TrailingPosition);
    open->setText(text);
    return open;
}

KeyPicker::KeyPicker(Connection& connection, BrowseObjects objects, QString keyField)
    : m_connection(connection),
      m_objects(std::move(objects)),
      m_keyField(std::move(keyField)),
      m_matches(new QStandardItemModel(this))
{
    auto* matches = new QCompleter(m_matches, this);
    matches->setCompletionMode(QCompleter::UnfilteredPopupCompletion);
    matches->setCompletionRole(keyRole);
    matches->setMaxVisibleItems(10);
    setCompleter(matches);
    connect(addOpener(this, tr("Choose")), &QAction::triggered, this, [this] {
        setFocus();
        search({});
    });
    connect(this, &QLineEdit::textEdited, this, &KeyPicker::search);
}

void KeyPicker::search(const QString& text)
{
    m_objects.text = text.trimmed();
    // One search at a time, however fast somebody types.
    if (std::exchange(m_isSearching, true))
        return;
    m_connection.query(m_objects, this, [this, asked = m_objects.text](const Result<ObjectPage>& page) {
        m_isSearching = false;
        if (asked != m_objects.text)
            return search(m_objects.text);
        offer(page ? *page : ObjectPage());
    });
}

void KeyPicker::offer(const ObjectPage& page)
{
    m_matches->clear();
    const qsizetype keyColumn = page.columns.indexOf(m_keyField);
    for (const Json& row : page.rows) {
        if (keyColumn < 0 || row[keyColumn].is_null() || row[keyColumn].is_structured())
            continue;
        auto* item = new QStandardItem(captionOfObject(row, keyColumn));
        item->setData(cellText(row[keyColumn]), keyRole);
        m_matches->appendRow(item);
    }
    if (hasFocus())
        completer()->complete();
}

void KeyPicker::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Down && !completer()->popup()->isVisible())
        return search(text());
    QLineEdit::keyPressEvent(event);
}

} // namespace belay
