#include "views/shell/command_palette.h"

#include "views/common/button.h"
#include "views/common/layout.h"
#include "views/common/lists.h"
#include "views/common/text.h"

#include <QKeyEvent>
#include <QPainter>

namespace belay {
namespace {

constexpr int keyRole = Qt::UserRole;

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

CommandPalette::CommandPalette(QWidget* window, Finder* finder) : QDialog(window, Qt::Popup), m_finder(finder)
{
    setObjectName("commandPalette");
    setAttribute(Qt::WA_DeleteOnClose);
    for (QAction* command : availableCommands(*window))
        m_commands.emplace_back(command);
    m_search->setObjectName("commandSearch");
    m_search->setAccessibleName(tr("Command"));
    m_search->setPlaceholderText(finder ? tr("A command, a setting, a table, a dashboard or a card")
                                        : tr("Type a command"));
    m_search->setTextMargins(space::xs, 0, space::xs, 0);
    setUpList(m_list, "commands", tr("Commands"));
    m_list->setFocusPolicy(Qt::NoFocus);
    m_list->setItemDelegate(new CommandDelegate(this));
    setLayout(column({m_search, m_list}, space::s, {space::s, space::s, space::s, space::s}));
    resize(520, 400);
    move(window->mapToGlobal(QPoint((window->width() - width()) / 2, 2 * space::xl)));

    connect(m_list, &QListWidget::itemClicked, this, &CommandPalette::run);
    connect(m_search, &QLineEdit::textChanged, this, [this](const QString& text) {
        m_runsWhenFound = false;
        if (m_finder)
            m_finder->find(text);
        m_list->clear();
        list();
    });
    if (finder) {
        finder->setParent(this);
        connect(finder, &Finder::changed, this, [this] {
            list();
            if (!m_finder->isBusy() && std::exchange(m_runsWhenFound, false))
                run();
        });
    }
    list();
    m_search->setFocus();
}

void CommandPalette::list()
{
    const QString text = m_search->text().trimmed();
    const QString moved = m_list->currentRow() > 0 ? m_list->currentItem()->text() : QString();
    m_listed.clear();
    for (const QPointer<QAction>& command : m_commands) {
        if (!command || !holdsWords(paletteNameOf(*command), text))
            continue;
        const auto trigger = [command] {
            if (command)
                command->trigger();
        };
        m_listed.push_back({paletteNameOf(*command), command->shortcut().toString(QKeySequence::NativeText), trigger});
    }
    std::ranges::sort(m_listed, {}, &Destination::name);
    m_matchingCommands = m_listed.size();
    if (m_finder && !text.isEmpty()) {
        std::ranges::copy(m_finder->found(), std::back_inserter(m_listed));
        m_listed.push_back(
            {tr("Search transcripts for “%1”").arg(text), {}, [this, text] { emit m_finder->searchChosen(text); }});
    }

    m_list->clear();
    for (const Destination& destination : m_listed)
        (new QListWidgetItem(destination.name, m_list))->setData(keyRole, destination.kind);
    if (m_listed.empty())
        return (new QListWidgetItem(tr("No command matches"), m_list))->setFlags(Qt::NoItemFlags);
    // An answer that comes late must not move the mark from a row that the arrow keys have put it on.
    const auto kept = std::ranges::find(m_listed, moved, &Destination::name);
    m_list->setCurrentRow(kept == m_listed.end() ? 0 : static_cast<int>(kept - m_listed.begin()));
}

void CommandPalette::run()
{
    if (m_listed.empty() || m_list->currentRow() < 0)
        return;
    const std::function<void()> chosen = m_listed.at(static_cast<std::size_t>(m_list->currentRow())).open;
    accept();
    chosen();
}

void CommandPalette::keyPressEvent(QKeyEvent* event)
{
    const int count = m_list->count();
    const bool enters = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
    if (enters && m_finder && m_finder->isBusy() && m_matchingCommands == 0 && m_list->currentRow() == 0)
        m_runsWhenFound = true;
    else if (enters)
        run();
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
