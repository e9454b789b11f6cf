#include "views/dashboards/board.h"

#include "views/common/button.h"
#include "views/common/layout.h"
#include "views/common/menus.h"
#include "views/common/saving.h"

namespace belay {

Board::Board(const BoardCommands& commands)
{
    auto* more = new QAction(tr("More"), this);
    more->setObjectName("boardOptions");
    auto* moreButton = new Button(more, Button::IconOnly, "more");
    QWidget* header = paneHeader({new Button(commands.back, Button::IconOnly, "left"), Grow{m_title},
                                  new Button(commands.refresh, Button::Outlined, "again"), m_buttons, moreButton});
    header->layout()->setContentsMargins(space::s, 0, space::s, 0);
    fillWithSurface(header);
    setLayout(column({header, divider(), m_filters, m_problem, Grow{m_grid}}, 0));
    setFocusProxy(m_grid);

    connect(commands.back, &QAction::triggered, this, [this] {
        if (isVisible())
            emit left();
    });
    connect(commands.refresh, &QAction::triggered, this, &Board::refresh);
    connect(more, &QAction::triggered, this, [this, moreButton] { offerBelow(moreButton, m_options); });
}

ReadPacer* Board::makePacer(QObject* owner, const std::function<void(ReadPacer&)>& read)
{
    const auto self = std::make_shared<ReadPacer*>();
    return *self = new ReadPacer(
               [this, self, read] {
                   if (isVisible() && !window()->isMinimized())
                       read(**self);
                   else
                       (*self)->finish();
               },
               owner);
}

QAction* Board::addOption(const QString& name, const QString& text, const QKeySequence& key)
{
    return m_options.emplaceBack(addCommand(this, name, text, key));
}

void Board::addHeaderButton(QAction* command, const QString& icon)
{
    m_buttons->addWidget(new Button(command, Button::IconOnly, icon));
}

void Board::addPictureExport()
{
    connect(addOption("exportPicture", tr("Export as PNG…")), &QAction::triggered, this,
            [this] { saveAs(this, m_title->text(), "png", m_grid->picture()); });
}

void Board::showEvent(QShowEvent* /*event*/)
{
    refresh();
}

} // namespace belay
