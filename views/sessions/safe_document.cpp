#include "views/sessions/safe_document.h"

#include "views/theme/theme.h"

#include <QImage>
#include <QTextBlock>
#include <QTextCursor>
#include <QTextTable>

namespace belay {
namespace {

struct Span
{
    int start = 0;
    int length = 0;
    QTextCharFormat format;
    bool heading = false;
    bool inCodeBlock = false;
};

bool isCode(const QTextBlock& block)
{
    return block.isValid() && block.blockFormat().hasProperty(QTextFormat::BlockCodeLanguage);
}

QTextCharFormat restyled(const Span& span)
{
    QTextCharFormat format = span.format;
    if (format.isAnchor() || format.hasProperty(QTextFormat::AnchorHref)) {
        const bool allowed = isWebLink(QUrl(format.anchorHref()));
        format.setAnchor(allowed);
        format.setFontUnderline(allowed);
        format.setForeground(colorOf(allowed ? Tone::Accent : Tone::Text));
        if (!allowed)
            format.clearProperty(QTextFormat::AnchorHref);
    }
    if (span.inCodeBlock || format.fontFixedPitch() || format.hasProperty(QTextFormat::FontFamilies)) {
        format.setFont(fontOf(Type::Code), QTextCharFormat::FontPropertiesSpecifiedOnly);
        if (!span.inCodeBlock)
            format.setBackground(washOf(Tone::Muted));
    }
    if (span.heading) {
        format.clearProperty(QTextFormat::FontSizeAdjustment);
        format.setFont(fontOf(Type::Title), QTextCharFormat::FontPropertiesSpecifiedOnly);
    }
    if (format.fontWeight() > QFont::DemiBold)
        format.setFontWeight(QFont::DemiBold);
    return format;
}

bool isNumberColumn(const QTextTable& table, int column)
{
    for (int row = 1; row < table.rows(); ++row) {
        bool isNumber = false;
        QLocale(QLocale::English).toDouble(table.cellAt(row, column).firstCursorPosition().block().text(), &isNumber);
        if (!isNumber)
            return false;
    }
    return true;
}

} // namespace

bool isWebLink(const QUrl& url)
{
    return url.isValid() && !url.host().isEmpty() && (url.scheme() == "http" || url.scheme() == "https");
}

SafeDocument::SafeDocument(const QString& text, Qt::TextFormat format)
{
    setUndoRedoEnabled(false);
    setDefaultFont(fontOf(Type::Body));
    setDocumentMargin(0);
    setIndentWidth(space::xl);
    QTextOption option = defaultTextOption();
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    setDefaultTextOption(option);
    if (format != Qt::MarkdownText) {
        setPlainText(text);
        return;
    }
    setMarkdown(text, MarkdownFeatures(MarkdownDialectGitHub) | MarkdownNoHTML);
    restyleSpans();
    restyleBlocks();
    restyleTables();
}

QVariant SafeDocument::loadResource(int /*type*/, const QUrl& /*name*/)
{
    // Given nothing, Qt would go on to read the file itself.
    QImage blank(1, 1, QImage::Format_ARGB32);
    blank.fill(Qt::transparent);
    return blank;
}

void SafeDocument::restyleSpans()
{
    std::vector<Span> spans;
    for (QTextBlock block = begin(); block.isValid(); block = block.next()) {
        for (auto part = block.begin(); !part.atEnd(); ++part) {
            const QTextFragment fragment = part.fragment();
            spans.push_back({fragment.position(), fragment.length(), fragment.charFormat(),
                             block.blockFormat().headingLevel() > 0, isCode(block)});
        }
    }
    // From the end, since replacing an image moves what follows it.
    QTextCursor cursor(this);
    for (auto span = spans.rbegin(); span != spans.rend(); ++span) {
        cursor.setPosition(span->start);
        cursor.setPosition(span->start + span->length, QTextCursor::KeepAnchor);
        if (span->format.isImageFormat()) {
            QTextCharFormat muted;
            muted.setForeground(colorOf(Tone::Muted));
            cursor.insertText(tr("[image not shown: %1]").arg(span->format.stringProperty(QTextFormat::ImageAltText)),
                              muted);
        } else {
            cursor.setCharFormat(restyled(*span));
        }
    }
}

void SafeDocument::restyleBlocks()
{
    for (QTextBlock block = begin(); block.isValid(); block = block.next()) {
        QTextCursor cursor(block);
        if (cursor.currentTable())
            continue;
        QTextBlockFormat format = block.blockFormat();
        const bool continues =
            isCode(block) ? isCode(block.previous()) : block.textList() && block.previous().textList();
        format.setTopMargin(block == begin() || continues || block.length() == 1 ? 0 : space::s);
        format.setBottomMargin(0);
        format.setNonBreakableLines(false);
        if (isCode(block))
            format.setBackground(washOf(Tone::Muted));
        else if (block.length() == 1 && !format.hasProperty(QTextFormat::BlockTrailingHorizontalRulerWidth))
            format.setLineHeight(0, QTextBlockFormat::FixedHeight); // Qt puts an empty block beside each table.
        else
            format.setLineHeight(space::xs, QTextBlockFormat::LineDistanceHeight);
        if (format.hasProperty(QTextFormat::BlockQuoteLevel)) {
            format.setLeftMargin(space::l);
            format.setRightMargin(0);
        }
        cursor.setBlockFormat(format);
    }
}

void SafeDocument::restyleTables()
{
    for (QTextFrame* frame : rootFrame()->childFrames()) {
        auto* table = qobject_cast<QTextTable*>(frame);
        if (!table)
            continue;
        QTextTableFormat format = table->format();
        format.setBorder(0);
        format.setBorderCollapse(true);
        format.setCellSpacing(0);
        format.setCellPadding(space::xs);
        format.setTopMargin(space::xs);
        format.setBottomMargin(space::xs);
        table->setFormat(format);
        for (int column = 0; column < table->columns(); ++column) {
            QTextBlockFormat alignment;
            alignment.setAlignment(isNumberColumn(*table, column) ? Qt::AlignRight : Qt::AlignLeft);
            for (int row = 0; row < table->rows(); ++row) {
                QTextTableCell cell = table->cellAt(row, column);
                QTextTableCellFormat lined = cell.format().toTableCellFormat();
                lined.setLeftPadding(column == 0 ? 0 : space::l);
                lined.setBottomBorder(1);
                lined.setBottomBorderStyle(QTextFrameFormat::BorderStyle_Solid);
                lined.setBottomBorderBrush(colorOf(Tone::Line));
                cell.setFormat(lined);
                cell.firstCursorPosition().setBlockFormat(alignment);
            }
        }
    }
}

} // namespace belay
