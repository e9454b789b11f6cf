#pragma once

/// Widgets for text that may come from a model, a tool or a database. None of them ever reads it as markup.

#include "views/theme/theme.h"

#include <QLabel>
#include <QPlainTextEdit>
#include <QTextEdit>

namespace belay {

/// Qt reads a tooltip as HTML if it looks like HTML. This one shows as `text`.
QString plainToolTip(const QString& text);

/// The text as it was typed. `toPlainText` would turn each no-break space into a space.
QString typedIn(const QPlainTextEdit& field);

/// One line, cut with an ellipsis. Returns the width that it took.
int paintLine(QPainter& painter, const QRect& rect, const QString& text, Type type, Tone tone,
              Qt::Alignment alignment = Qt::AlignLeft);

/// One line. If it does not fit, its tooltip has all of it.
class Label : public QLabel
{
    Q_OBJECT

public:
    Label(const QString& text, Type type, Tone tone = Tone::Text, const QString& name = {});

    void setTone(Tone tone);
    [[nodiscard]] QSize minimumSizeHint() const override;

private:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

    Type m_type;
    Tone m_tone;
};

/// Text that wraps, even within a word, and can be selected. It takes no room while it is empty, and scrolls past
/// `maxLines`.
class Paragraph : public QTextEdit
{
    Q_OBJECT

public:
    Paragraph(const QString& name, Type type, Tone tone = Tone::Text, int maxLines = 8);

    void display(const QString& text);
    void setTone(Tone tone);
    void setCentred();

    [[nodiscard]] QSize minimumSizeHint() const override { return {}; }

private:
    void changeEvent(QEvent* event) override;

    QString m_text;
    Tone m_tone;
};

/// A read-only box for text of any length.
class TextBox : public QPlainTextEdit
{
    Q_OBJECT

public:
    TextBox(const QString& name, const QString& accessibleName);

    /// Scrolls to `markAt` and selects the character there, if it is given.
    void display(const QString& text, qsizetype markAt = -1);

private:
    [[nodiscard]] QMimeData* createMimeDataFromSelection() const override;

    std::vector<qsizetype> m_folds; ///< The positions of the line breaks that are not in the text.
};

} // namespace belay
