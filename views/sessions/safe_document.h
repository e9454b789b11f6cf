#pragma once

#include <QTextDocument>
#include <QUrl>

namespace belay {

/// Text from a model, ready to draw in the current theme. HTML stays text, an image becomes its description, and
/// only http(s) links remain links. It never loads anything.
class SafeDocument : public QTextDocument
{
    Q_OBJECT

public:
    SafeDocument(const QString& text, Qt::TextFormat format);

    /// Draws the boxes behind code and the bars beside quotations, which a text format cannot describe.
    void paintBackdrop(QPainter& painter) const;

private:
    QVariant loadResource(int type, const QUrl& name) override;
    void mendTables();
    void restyleSpans();
    void restyleBlocks();
    void restyleTables();
};

} // namespace belay
