#include "views/shell/command_palette.h"

#include "views/common/button.h"
#include "views/common/layout.h"
#include "views/common/lists.h"
#include "views/common/text.h"

#include <QKeyEvent>
#include <QPainter>

namespace belay {
namespace {

constexpr int commandRole = Qt::UserRole;
constexpr int keyRole = Qt::UserRole + 1;

/// A button's word leans on its place. Its tooltip, where it has one, stands alone.
QString paletteNameOf(const QAction& command)
{
    // Without one Qt gives the text instead, but Qt 6.11 drops its ellipsis.
    return command.text() == command.toolTip() + "…" ? command.text() : command.toolTip();
}

class CommandDelegate : public QStyledItemDelegate
{
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        QRect rest = option.rect.adjusted(space::s, 0, -space::s, 0);
        const QString key = index.data(keyRole).toString();
        painter->save();
        paintRowBackground(*painter, option, option.rect);
        rest.setRight(rest.right() - paintLine(*painter, rest, key, Type::Small, Tone::Muted, Qt::AlignRight));
        paintLine(*painter, rest, index.data().toString(), Type::Body, Tone::Text);
        painter->restore();
    }

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override
    {
        return {1, controlHeight + space::xs};
    }
};

} // namespace

CommandPalette::CommandPalette(QWidget* window, bool searches) : QDialog(window, Qt::Popup), m_searches(searches)
{
    setObjectName("commandPalette");
    setAttribute(Qt::WA_DeleteOnClose);
    for (QAction* command : availableCommands(*window))
        m_commands.emplace_back(command);
    m_search->setObjectName("commandSearch");
    m_search->setAccessibleName(tr("Command"));
    m_search->setPlaceholderText(searches ? tr("Type a command, or words to search for") : tr("Type a command"));
    m_search->setTextMargins(space::xs, 0, space::xs, 0);
    setUpList(m_list, "commands", tr("Commands"));
    m_list->setFocusPolicy(Qt::NoFocus);
    m_list->setItemDelegate(new CommandDelegate(this));
    setLayout(column({m_search, m_list}, space::s, {space::s, space::s, space::s, space::s}));
    resize(520, 400);
    move(window->mapToGlobal(QPoint((window->width() - width()) / 2, 2 * space::xl)));

    connect(m_search, &QLineEdit::textChanged, this, &CommandPalette::filter);
    connect(m_list, &QListWidget::itemClicked, this, &CommandPalette::run);
    filter({});
    m_search->setFocus();
}

void CommandPalette::filter(const QString& text)
{
    const QStringList words = text.split(' ', Qt::SkipEmptyParts);
    m_list->clear();
    for (std::size_t number = 0; number < m_commands.size(); ++number) {
        const QAction* command = m_commands[number];
        const QString name = command ? paletteNameOf(*command) : QString();
        const auto holds = [&name](const QString& word) { return name.contains(word, Qt::CaseInsensitive); };
        if (!command || !std::ranges::all_of(words, holds))
            continue;
        auto* item = new QListWidgetItem(name, m_list);
        item->setData(commandRole, static_cast<uint>(number));
        item->setData(keyRole, command->shortcut().toString(QKeySequence::NativeText));
    }
    m_list->sortItems();
    if (m_searches && !words.isEmpty())
        new QListWidgetItem(tr("Search transcripts for “%1”").arg(text.trimmed()), m_list);
    if (m_list->count() == 0)
        (new QListWidgetItem(tr("No command matches"), m_list))->setFlags(Qt::NoItemFlags);
    else
        m_list->setCurrentRow(0);
}

void CommandPalette::run(const QListWidgetItem* item)
{
    if (!item || !item->flags().testFlag(Qt::ItemIsEnabled))
        return;
    if (!item->data(commandRole).isValid()) {
        accept();
        return emit searchRequested(m_search->text());
    }
    const QPointer<QAction> command = m_commands.at(item->data(commandRole).toUInt());
    accept();
    if (command)
        command->trigger();
}

void CommandPalette::keyPressEvent(QKeyEvent* event)
{
    const int count = m_list->count();
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
        run(m_list->currentItem());
    else if (event->key() == Qt::Key_Down || event->key() == Qt::Key_Up)
        m_list->setCurrentRow((m_list->currentRow() + (event->key() == Qt::Key_Down ? 1 : count - 1)) % count);
    else
        QDialog::keyPressEvent(event);
}

void CommandPalette::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.setPen(colorOf(Tone::Outline));
    painter.setBrush(colorOf(Tone::Surface));
    painter.drawRect(rect().adjusted(0, 0, -1, -1));
}

} // namespace belay
