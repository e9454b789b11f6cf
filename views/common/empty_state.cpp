#include "views/common/empty_state.h"

#include "views/common/button.h"
#include "views/common/layout.h"

#include <QPainter>

namespace belay {

EmptyState::EmptyState(const QString& name, QWidget* parent)
    : QWidget(parent),
      m_title(new Label({}, Type::Strong, Tone::Text, name)),
      m_text(new Paragraph(name + "Text", Type::Body, Tone::Muted, 14)),
      m_extras(column({}))
{
    m_iconPlace->setFixedHeight(2 * space::xl);
    m_title->setAlignment(Qt::AlignHCenter);
    m_text->setCentred();
    QWidget* middle = boxed(column({Stretch{}, m_iconPlace, m_title, m_text, m_extras, Stretch{}}));
    middle->setMaximumWidth(460);
    setLayout(row({Grow{middle}}, 0, {space::xl, 0, space::xl, 0}));
}

void EmptyState::display(const Content& content)
{
    m_icon = content.icon;
    m_iconPlace->setVisible(!m_icon.isEmpty());
    m_title->setText(content.title);
    m_text->display(content.text);
    update();
}

void EmptyState::paintEvent(QPaintEvent* /*event*/)
{
    if (m_icon.isEmpty())
        return;
    QPainter painter(this);
    const QPoint place = m_iconPlace->mapTo(this, QPoint(m_iconPlace->width() / 2, 0));
    const QRect tile(place.x() - 20, place.y(), 40, 40);
    paintBox(painter, tile, washOf(Tone::Muted));
    paintIcon(painter, tile, m_icon, colorOf(Tone::Muted), 20);
}

void explainWhenEmpty(QAbstractItemView* view, PagedModel* model, std::function<EmptyState::Content()> empty)
{
    auto* state = new EmptyState(view->objectName() + "Empty");
    auto* retry = new QAction(EmptyState::tr("Try again"), state);
    retry->setObjectName(view->objectName() + "Retry");
    QObject::connect(retry, &QAction::triggered, model, &PagedModel::refresh);
    state->extras()->addWidget(new Button(retry, Button::Outlined), 0, Qt::AlignHCenter);
    view->viewport()->setLayout(column({state}));

    const auto follow = [state, retry, model, empty = std::move(empty)] {
        state->setVisible(model->rowCount() == 0);
        if (state->isHidden())
            return;
        const std::optional<Error>& error = model->error();
        retry->setVisible(error && error->code != ErrorCode::Forbidden && error->code != ErrorCode::Disconnected);
        if (error)
            state->display({{}, EmptyState::tr("This could not be read"), error->message});
        else
            state->display(model->isLoaded() ? empty() : EmptyState::Content{.text = EmptyState::tr("Loading…")});
    };
    QObject::connect(model, &PagedModel::loadingChanged, state, follow);
    QObject::connect(model, &PagedModel::rowsInserted, state, follow);
    QObject::connect(model, &PagedModel::rowsRemoved, state, follow);
    follow();
}

} // namespace belay
