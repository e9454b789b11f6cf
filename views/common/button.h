#pragma once

#include "views/theme/theme.h"

#include <QAction>
#include <QToolButton>

namespace belay {

/// A command of the window: it has a name, can have a key, and is listed in the command palette. Its key works
/// while `owner` is visible, and never repeats.
QAction* addCommand(QWidget* owner, const QString& name, const QString& text, const QKeySequence& key = {});
/// The commands below `window` that can be run now.
QList<QAction*> availableCommands(const QWidget& window);
/// Keeps a command out of the palette.
void unlistCommand(QAction* command);

/// The face of an action, whose name, state and visibility it takes. It is never a default button, and neither a
/// repeating key nor the second half of a double click presses it, since either may be meant for whatever was there
/// a moment ago.
class Button : public QToolButton
{
    Q_OBJECT

public:
    enum Look {
        Filled,
        Grave, ///< Filled, for what deserves a second look.
        Outlined,
        Quiet,
        Menu, ///< With an arrow that promises one.
        IconOnly,
        Link, ///< As low as a line of text.
        Tab,
        Row, ///< As wide as its place, with the text at the left.
        OutlinedRow,
        Rail, ///< The icon above the text.
    };

    Button(QAction* action, Look look, QString icon = {});

    void setLook(Look look, const QString& icon);
    /// Small text at the right end.
    void setDetail(const QString& detail, bool urgent = false);

    [[nodiscard]] QSize sizeHint() const override;
    [[nodiscard]] QSize minimumSizeHint() const override;

private:
    void followAction();
    [[nodiscard]] bool isRow() const { return m_look == Row || m_look == OutlinedRow; }
    [[nodiscard]] bool isFilled() const { return m_look == Filled || m_look == Grave; }
    [[nodiscard]] Type type() const
    {
        return isFilled() || m_look == Menu || m_look == Link ? Type::Strong : Type::Body;
    }
    void paintFace(QPainter& painter) const;
    void paintOnRail(QPainter& painter) const;
    void paintEvent(QPaintEvent* event) override;
    void actionEvent(QActionEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

    Look m_look;
    QString m_icon;
    QString m_detail;
    bool m_urgent = false;
};

} // namespace belay
