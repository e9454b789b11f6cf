#include "views/sessions/safe_document.h"

#include "models/base/web_url.h"
#include "views/theme/theme.h"

#include <QAbstractTextDocumentLayout>
#include <QImage>
#include <QPainter>
#include <QTextBlock>
#include <QTextCursor>
#include <QTextList>
#include <QTextTable>

namespace belay {
namespace {

constexpr int deepestIndent = 6;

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
        const bool allowed = isWebUrl(QUrl(format.anchorHref()));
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

/// Every row of a table gets as many cells as its widest, so a short text can ask for a million of them.
bool mayHoldAHugeTable(const QString& text)
{
    constexpr qsizetype mostCells = 4'000;
    qsizetype cells = 0;
    qsizetype columns = 0;
    for (const QString& line : QString(text).replace("\r\n", "\n").replace('\r', '\n').split('\n')) {
        columns = line.isEmpty() ? 0 : std::max(columns, line.count('|'));
        cells += columns;
    }
    return cells > mostCells;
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
    const MarkdownFeatures dialect = mayHoldAHugeTable(text) ? MarkdownDialectCommonMark : MarkdownDialectGitHub;
    setMarkdown(text, dialect | MarkdownNoHTML);
    // One edit, so that the document is laid out once.
    QTextCursor edit(this);
    edit.beginEditBlock();
    mendTables();
    restyleSpans();
    restyleBlocks();
    restyleTables();
    edit.endEditBlock();
}

void SafeDocument::paintBackdrop(QPainter& painter) const
{
    for (QTextBlock block = begin(); block.isValid(); block = block.next()) {
        const bool quoted = block.blockFormat().hasProperty(QTextFormat::BlockQuoteLevel);
        if (!quoted && !isCode(block))
            continue;
        QRectF rect = documentLayout()->blockBoundingRect(block);
        if (!isCode(block)) {
            painter.fillRect(QRectF(0, rect.top(), 2, rect.height()), colorOf(Tone::Line));
            continue;
        }
        while (isCode(block.next())) {
            block = block.next();
            rect |= documentLayout()->blockBoundingRect(block);
        }
        paintBox(painter, QRectF(0, rect.top() - space::s, textWidth(), rect.height() + space::l), washOf(Tone::Muted));
    }
}

QVariant SafeDocument::loadResource(int /*type*/, const QUrl& /*name*/)
{
    // Given nothing, Qt would go on to read the file itself.
    QImage blank(1, 1, QImage::Format_ARGB32);
    blank.fill(Qt::transparent);
    return blank;
}

void SafeDocument::mendTables()
{
    // After a code block, Qt starts a table's first cell with an empty line, and loses its weight.
    for (QTextFrame* frame : rootFrame()->childFrames()) {
        const auto* table = qobject_cast<QTextTable*>(frame);
        if (!table)
            continue;
        const QTextTableCell corner = table->cellAt(0, 0);
        QTextCursor cursor = corner.firstCursorPosition();
        if (cursor.atBlockEnd() && cursor < corner.lastCursorPosition())
            cursor.deleteChar();
        cursor.setBlockFormat({});
        cursor.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
        QTextCharFormat strong;
        strong.setFontWeight(QFont::DemiBold);
        cursor.mergeCharFormat(strong);
    }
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
    std::ranges::reverse(spans);
    QTextCursor cursor(this);
    for (const Span& span : spans) {
        cursor.setPosition(span.start);
        cursor.setPosition(span.start + span.length, QTextCursor::KeepAnchor);
        if (span.format.isImageFormat()) {
            QTextCharFormat muted;
            muted.setForeground(colorOf(Tone::Muted));
            cursor.insertText(tr("[image not shown: %1]").arg(span.format.stringProperty(QTextFormat::ImageAltText)),
                              muted);
        } else {
            cursor.setCharFormat(restyled(span));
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
        if (isCode(block)) {
            format.setTopMargin(continues ? 0 : space::l);
            format.setBottomMargin(isCode(block.next()) ? 0 : space::l);
            format.setLeftMargin(space::m);
            format.setRightMargin(space::m);
        } else if (block.length() == 1 && !format.hasProperty(QTextFormat::BlockTrailingHorizontalRulerWidth)) {
            format.setLineHeight(0, QTextBlockFormat::FixedHeight); // Qt puts an empty block beside each table.
        } else {
            format.setLineHeight(space::xs, QTextBlockFormat::LineDistanceHeight);
        }
        // Nesting must not push text out of sight.
        format.setIndent(std::min(format.indent(), deepestIndent));
        if (QTextList* list = block.textList(); list && list->format().indent() > deepestIndent) {
            QTextListFormat shallower = list->format();
            shallower.setIndent(deepestIndent);
            list->setFormat(shallower);
        }
        if (format.hasProperty(QTextFormat::BlockQuoteLevel)) {
            format.setLeftMargin(space::l);
            format.setRightMargin(0);
        }
        cursor.setBlockFormat(format);
    }
    // Qt ignores a block's margin at either end of the document.
    QTextFrameFormat page = rootFrame()->frameFormat();
    page.setTopMargin(isCode(firstBlock()) ? space::s : 0);
    page.setBottomMargin(isCode(lastBlock()) ? space::s : 0);
    rootFrame()->setFrameFormat(page);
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
        format.setTopMargin(isCode(table->firstCursorPosition().block().previous()) ? space::l : space::xs);
        format.setBottomMargin(space::xs);
        table->setFormat(format);
        // Beside a card, a table of ordinary text would have to break its words.
        QTextCharFormat small;
        small.setProperty(QTextFormat::FontPixelSize, fontOf(Type::Small).pixelSize());
        QTextCursor cells = table->firstCursorPosition();
        cells.setPosition(table->lastPosition(), QTextCursor::KeepAnchor);
        cells.mergeCharFormat(small);
        for (int column = 0; column < table->columns(); ++column) {
            QTextBlockFormat alignment;
            alignment.setAlignment(isNumberColumn(*table, column) ? Qt::AlignRight : Qt::AlignLeft);
            for (int row = 0; row < table->rows(); ++row) {
                QTextTableCell cell = table->cellAt(row, column);
                QTextTableCellFormat lined = cell.format().toTableCellFormat();
                lined.setLeftPadding(column == 0 ? 0 : space::s);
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
