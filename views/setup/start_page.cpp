#include "views/setup/start_page.h"

#include "models/items/wording.h"
#include "views/common/layout.h"
#include "views/common/text.h"

#include <QAbstractButton>
#include <QAction>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QPainter>

namespace belay {
namespace {

/// A large button with a line that says where it leads.
class StartButton : public QAbstractButton
{
public:
    StartButton(QAction* action, QString icon, const QString& title, const QString& detail) : m_icon(std::move(icon))
    {
        setObjectName(action->objectName());
        setText(title);
        setAccessibleDescription(detail);
        setAttribute(Qt::WA_Hover);
        setCursor(Qt::PointingHandCursor);
        setFixedHeight(3 * space::xl);
        connect(this, &QAbstractButton::clicked, action, &QAction::trigger);
    }

private:
    void keyPressEvent(QKeyEvent* event) override
    {
        if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
            return click();
        QAbstractButton::keyPressEvent(event);
    }

    void paintEvent(QPaintEvent* /*event*/) override
    {
        QPainter painter(this);
        paintBox(painter, rect(), colorOf(isDown() ? Tone::Selection : Tone::Surface),
                 colorOf(hasFocus()         ? Tone::Accent
                             : underMouse() ? Tone::Outline
                                            : Tone::Line));
        const QRect tile(space::l, space::l, 40, 40);
        paintBox(painter, tile, washOf(Tone::Accent));
        paintIcon(painter, tile, m_icon, colorOf(Tone::Accent), 20);
        paintIcon(painter, QRect(width() - 2 * space::l, 0, iconExtent, height()), "right", colorOf(Tone::Muted));
        const QRect line(tile.right() + space::l, space::l, width() - tile.right() - 2 * space::xl, 20);
        paintLine(painter, line, text(), Type::Strong, Tone::Text);
        paintLine(painter, line.translated(0, line.height()), accessibleDescription(), Type::Body, Tone::Muted);
    }

    QString m_icon;
};

} // namespace

StartPage::StartPage(const Ways& ways, WorkspaceModel& local)
{
    setObjectName("startPage");
    auto* mark = new QLabel;
    mark->setPixmap(QGuiApplication::windowIcon().pixmap(QSize(48, 48), devicePixelRatioF()));
    auto* promise = new Paragraph("promise", Type::Body, Tone::Muted);
    auto* demo = new StartButton(ways.demo, "play", tr("Try the demo"),
                                 tr("A made-up relief operation. It needs no key and no network."));
    auto* model = new StartButton(ways.model, "model", tr("Connect a model"), {});
    QWidget* middle = boxed(column(
        {Stretch{}, mark, space::xs, new Label(tr("Welcome to Belay"), Type::Title), promise, space::m, demo,
         new StartButton(ways.database, "data", tr("Open a database"), tr("Ask about your own data, where it is.")),
         model,
         new StartButton(ways.attach, "server", tr("Attach to a server"),
                         tr("Share one inbox with the other operators.")),
         space::s, new Label(tr("All four stay in the menu at the top left."), Type::Small, Tone::Muted), Stretch{}}));
    middle->setMaximumWidth(540);
    setLayout(row({Grow{middle}}, 0, {space::xl, 0, space::xl, 2 * space::xl}));
    setFocusProxy(demo);
    promise->display(tr("Agents answer from your data, but can only propose a change. You see the exact rows, and what "
                        "you approve runs once."));

    const auto showModel = [model, &local] {
        const bool isReal = local.isLoaded() && !local.info().offline && !local.info().model.isEmpty();
        model->setAccessibleDescription(isReal ? tr("Connected: %1").arg(Wording::line(local.info().model))
                                               : tr("Anthropic, OpenAI, Gemini, Ollama or your own server."));
        model->update();
    };
    connect(&local, &WorkspaceModel::changed, this, showModel);
    showModel();
}

} // namespace belay
