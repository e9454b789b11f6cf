#pragma once

#include "models/presentation/text_diff.h"

#include <QPlainTextEdit>

namespace belay {

/// A diff, a command or a call's arguments. Lines wrap, so that nothing can hide past the right edge, and their signs
/// and numbers stand in a margin that no text can reach.
class DiffView : public QPlainTextEdit
{
    Q_OBJECT

public:
    DiffView(const QString& name, const QString& accessibleName);

    void display(const std::vector<DiffLine>& lines);

    [[nodiscard]] QSize sizeHint() const override;
    [[nodiscard]] QSize minimumSizeHint() const override;

private:
    /// What the margin shows beside one block of the document.
    struct Mark
    {
        DiffLine::Kind kind;
        int number;
    };

    void forEachVisibleBlock(const std::function<void(const Mark&, const QRect&)>& visit);
    void paintMargin();
    [[nodiscard]] int heightOfLines(int lines) const;

    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

    QWidget* m_margin;
    std::vector<Mark> m_marks;
    std::vector<qsizetype> m_firstLengths; ///< Of the lines that decide how tall it wants to be.
};

} // namespace belay
