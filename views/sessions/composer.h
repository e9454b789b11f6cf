#pragma once

#include "views/common/choice.h"
#include "views/common/text.h"

namespace belay {

/// Where an operator types. Enter sends, and Shift+Enter starts a new line. It never clears itself.
class Composer : public QWidget
{
    Q_OBJECT

public:
    Composer();

    [[nodiscard]] QString text() const { return m_edit->toPlainText(); }
    void setText(const QString& text);
    void setPlaceholder(const QString& text);
    void setHint(const QString& hint) { m_hint->setText(hint); }
    /// Typing goes on either way.
    void setCanSend(bool canSend);
    /// The "To:" choice, which is hidden until its owner shows it.
    [[nodiscard]] Choice& recipient() const { return *m_recipient; }

signals:
    void submitted(const QString& text);

private:
    void followText();
    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

    QPlainTextEdit* m_edit = new QPlainTextEdit;
    Choice* m_recipient = new Choice("recipient", tr("To"));
    Label* m_hint = new Label({}, Type::Small, Tone::Muted, "composerHint");
    QAction* m_send;
    bool m_canSend = false;
};

} // namespace belay
