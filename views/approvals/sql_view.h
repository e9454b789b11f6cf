#pragma once

#include <QPlainTextEdit>

namespace belay {

/// SQL, whole, laid out and highlighted. Lines wrap, so that nothing can hide past the right edge.
class SqlView : public QPlainTextEdit
{
    Q_OBJECT

public:
    SqlView();

    /// It is laid out only once it is in view.
    void display(const QString& sql);

private:
    void write();
    void showEvent(QShowEvent* event) override;
    void changeEvent(QEvent* event) override;

    QString m_sql;
    bool m_isWritten = false;
};

} // namespace belay
