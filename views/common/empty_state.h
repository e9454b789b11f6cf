#pragma once

#include "models/items/paged_model.h"
#include "views/common/text.h"

#include <QAbstractItemView>
#include <QBoxLayout>

namespace belay {

/// What a pane shows when it has nothing to show.
class EmptyState : public QWidget
{
    Q_OBJECT

public:
    struct Content
    {
        QString icon;
        QString title;
        QString text;
    };

    explicit EmptyState(const QString& name, QWidget* parent = nullptr);

    void display(const Content& content);
    /// For controls below the text.
    [[nodiscard]] QBoxLayout* extras() const { return m_extras; }

private:
    void paintEvent(QPaintEvent* event) override;

    QString m_icon;
    QWidget* m_iconPlace = new QWidget;
    Label* m_title;
    Paragraph* m_text;
    QBoxLayout* m_extras;
};

/// Covers a view while its model has no rows, to say that it is loading, has failed, or is `empty`.
void explainWhenEmpty(QAbstractItemView* view, PagedModel* model, std::function<EmptyState::Content()> empty);

} // namespace belay
