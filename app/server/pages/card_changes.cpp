#include "app/server/pages/card_page.h"
#include "app/server/pages/frame.h"
#include "models/presentation/call_card.h"
#include "models/presentation/review_wording.h"
#include "models/presentation/row_wording.h"

namespace belay {
namespace {

QString diffHtml(const std::vector<DiffLine>& lines)
{
    constexpr std::array looks{"", "bad", "good", "muted", "attention", "strong"};
    QString html;
    for (const DiffLine& line : lines) {
        html += QString(R"(<span class="%1">%2</span>)")
                    .arg(looks.at(static_cast<std::size_t>(line.kind)), htmlText(signOf(line.kind) + ' ' + line.text));
    }
    return "<pre>" + html + "</pre>";
}

QString valueHtml(const ShownValue& value, const char* tag)
{
    if (value.kind == ShownValue::Kind::Absent)
        return {};
    const bool isOurWord = value.kind == ShownValue::Kind::Null || value.kind == ShownValue::Kind::Promise;
    return QString("<%1>%2</%1>").arg(isOurWord ? "i" : tag, htmlText(value.text))
        + (value.label.isEmpty() ? QString() : " <small>" + htmlText(value.label) + "</small>");
}

QString cellHtml(const RowChange& change, const QString& column, ChangeSet set)
{
    const ShownCell cell = RowWording::cell(change, column, set);
    QStringList sides{valueHtml(cell.before, "del"), valueHtml(cell.after, "ins")};
    sides.removeAll(QString());
    const bool isUnusual = change.unusual.contains(column);
    return QString(R"(<dt>%1</dt><dd>%2%3%4</dd>)")
        .arg(htmlText(column), sides.join(" → "), isUnusual ? R"( <span class="attention">▲ unusual</span>)" : "",
             cell.joined().contains(u'…') ? page::folded("More", diffHtml(RowWording::difference(change, column)))
                                          : QString());
}

QString rowHtml(const RowChange& change, ChangeSet set)
{
    const auto operation = static_cast<std::size_t>(change.op);
    QString cells;
    for (const QString& column : changedColumns(change))
        cells += cellHtml(change, column, set);
    return QString(R"(<div><p class="muted"><span class="%1">%2</span> %3</p><h3>%4</h3><dl>%5</dl></div>)")
        .arg(std::array{"good", "", "bad"}.at(operation),
             std::array{"Insert into", "Update", "Delete from"}.at(operation),
             htmlText(change.table) + (change.indirect ? ", by a trigger or a foreign key" : ""),
             htmlText(RowWording::name(change, set)), cells);
}

QString overviewHtml(const Visit& visit, const CardView& view)
{
    QString html = page::paragraph(CardWording::summary(view.action), "strong");
    if (view.action.changeCount > rowsAtAGlance) {
        for (const TableTally& table : view.tally.items)
            html += page::paragraph(tallyText(table), "muted");
    }
    bool hasUnusual = false;
    for (const Pattern& pattern : view.tally.patterns) {
        html += page::paragraph(pattern.table + '.' + pattern.column, "muted")
            + page::notes(ReviewWording::pattern(pattern));
        hasUnusual = hasUnusual || pattern.unusual > 0;
    }
    const QString address = visit.inboxLink(view.action.id);
    if (view.shown.unusual || view.shown.after)
        html += "<p>" + page::link(address + "#rows", "Show all rows from the start") + "</p>";
    else if (hasUnusual)
        html += "<p>" + page::link(address + "?unusual=true#rows", "Show only the unusual rows") + "</p>";
    return html;
}

} // namespace

QString changesHtml(const Visit& visit, const CardView& view)
{
    const Action& action = view.action;
    if (!traitsOf(action.kind).hasRows)
        return page::section("What it does",
                             page::paragraph(action.summary, "strong") + diffHtml(callLines(action, view.rows.items)));

    QString rows;
    for (const RowChange& change : view.rows.items)
        rows += rowHtml(change, view.shown.set);
    if (view.rows.next) {
        const http::Form query{{"after", QString::number(*view.rows.next)},
                               {"unusual", view.shown.unusual ? "true" : ""}};
        const QString next = visit.inboxLink(action.id) + '?' + http::encodeForm(query) + "#rows";
        rows += "<div>" + page::link(next, "There are more rows. Show the next", "strong") + "</div>";
    }
    return page::section("Changes", overviewHtml(visit, view)) + R"(<div id="rows">)"
        + page::section(view.shown.unusual ? "Unusual rows" : "Rows", rows, "list") + "</div>";
}

} // namespace belay
