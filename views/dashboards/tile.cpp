#include "views/dashboards/tile.h"

#include "models/base/cell.h"
#include "models/base/text.h"
#include "models/items/wording.h"
#include "models/presentation/csv.h"
#include "models/presentation/figures.h"
#include "models/records/action_title.h"
#include "models/records/filtered_rows.h"
#include "views/common/button.h"
#include "views/common/dialog.h"
#include "views/common/layout.h"
#include "views/common/lists.h"
#include "views/common/menus.h"
#include "views/common/saving.h"
#include "views/common/widget_table.h"
#include "views/dashboards/chart_view.h"

#include <QPainter>

namespace belay {
namespace {

constexpr int statHeight = 98;
constexpr int tallestTile = 288;

/// Its text as large as fits, and then a unit.
class StatValue : public QLabel
{
public:
    explicit StatValue(const QString& unit) : m_unit(Wording::line(unit))
    {
        setObjectName("statValue");
        setTextFormat(Qt::PlainText);
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    }

private:
    void paintEvent(QPaintEvent* /*event*/) override
    {
        const QRect room = rect().adjusted(space::s, 0, -space::s, 0);
        const int unitWidth =
            m_unit.isEmpty() ? 0 : std::min(fontMetrics().horizontalAdvance(m_unit) + space::s, room.width() / 2);
        QFont large = fontOf(Type::Title);
        large.setPixelSize(28);
        while (large.pixelSize() > 14 && QFontMetrics(large).horizontalAdvance(text()) >= room.width() - unitWidth)
            large.setPixelSize(large.pixelSize() - 2);
        const QFontMetrics metrics(large);
        const QString shown = metrics.elidedText(text(), Qt::ElideRight, room.width() - unitWidth);
        const int baseline = room.center().y() + metrics.capHeight() / 2;
        QPainter painter(this);
        painter.setFont(large);
        painter.setPen(colorOf(Tone::Text));
        painter.drawText(room.x(), baseline, shown);
        const int left = room.x() + metrics.horizontalAdvance(shown) + space::xs;
        paintLine(painter, {left, baseline - 14, room.right() - left, 18}, m_unit, Type::Body, Tone::Muted);
    }

    QString m_unit;
};

} // namespace

Tile::Tile(WidgetSpec widget, QWidget* parent)
    : QWidget(parent),
      m_spec(std::move(widget)),
      m_message(new Paragraph("widgetMessage", Type::Body, Tone::Muted, m_spec.type == WidgetType::Stat ? 2 : 5))
{
    const bool isStat = m_spec.type == WidgetType::Stat;
    const QString title = Wording::line(m_spec.title);
    setObjectName("tile");
    setAccessibleName(title);
    m_body->addWidget(boxed(column({Stretch{}, m_message, Stretch{}}, 0, {space::s, 0, space::s, 0})));
    if (isStat) {
        m_body->addWidget(m_stat = new StatValue(m_spec.unit));
    } else {
        m_message->setCentred();
        m_body->addWidget(m_table = new WidgetTable(title));
        QStringList buttons;
        for (const RowAction& button : m_spec.actions)
            buttons << Wording::line(nameInWords(button.action));
        Json formats = m_spec.formats;
        for (const QString& name : m_spec.format.isEmpty() ? QStringList() : m_spec.y)
            formats[name.toStdString()] = m_spec.format;
        m_table->dress(formats, buttons);
        connect(m_table, &WidgetTable::chosen, this, &Tile::followRow);
    }
    if (m_spec.type == WidgetType::Chart) {
        m_body->addWidget(m_chart = new ChartView);
        m_chart->setAccessibleName(title);
        if (!m_spec.filter.isEmpty())
            m_chart->offerLabels();
        connect(m_chart, &ChartView::labelChosen, this,
                [this](const QString& value) { emit filterChosen(m_spec.filter, value); });
    }
    auto* heading =
        new Label(title, isStat ? Type::SmallStrong : Type::Strong, isStat ? Tone::Muted : Tone::Text, "widgetTitle");
    heading->setFixedHeight(controlHeight);
    QBoxLayout* header = row({Grow{heading}}, space::xs, {space::s, 0, 0, 0});
    QBoxLayout* footer = row({Grow{m_note}}, space::xs, {space::s, 0, 0, 0});
    // A stat is too narrow to share its title's line.
    (isStat ? footer : header)->insertWidget(isStat ? 0 : 1, m_age);
    (isStat ? footer : header)->addWidget(makeMenuButton());
    QBoxLayout* layout =
        column({header, m_body, m_change, footer}, 0, {space::xs, space::xs, space::xs, isStat ? 2 : space::s});
    m_change->setContentsMargins(space::s, 0, 0, 0);
    m_change->setVisible(m_spec.compare);
    layout->setStretchFactor(m_body, 1);
    layout->setSizeConstraint(QLayout::SetNoConstraint);
    setLayout(layout);
    showBody();
}

QWidget* Tile::makeMenuButton()
{
    auto* query = new QAction(tr("Show the query"), this);
    auto* more = new QAction(tr("Options of %1").arg(accessibleName()), this);
    m_asTable->setObjectName("showAsTable");
    m_export->setObjectName("exportRows");
    query->setObjectName("showQuery");
    more->setObjectName("widgetOptions");
    m_asTable->setVisible(m_spec.type == WidgetType::Chart);
    query->setVisible(!m_spec.query.is_null());
    addActions({m_asTable, query, m_export});
    setContextMenuPolicy(Qt::ActionsContextMenu);

    auto* button = new Button(more, Button::IconOnly, "more");
    connect(more, &QAction::triggered, this, [this, button] { offerBelow(button, actions()); });
    connect(m_asTable, &QAction::triggered, this, [this] {
        m_showsTable = !m_showsTable;
        m_asTable->setText(m_showsTable ? tr("Show as chart") : tr("Show as table"));
        showBody();
    });
    connect(query, &QAction::triggered, this, &Tile::showQuery);
    connect(m_export, &QAction::triggered, this, [this] {
        if (m_data)
            saveAs(window(), m_spec.title, "csv", csvOf(m_table ? m_table->sorted() : *m_data));
    });
    return button;
}

int Tile::wantedHeight() const
{
    if (m_spec.type != WidgetType::Table)
        return m_spec.type == WidgetType::Stat ? statHeight + (m_spec.compare ? space::l : 0) : tallestTile;
    const int rows = m_data ? static_cast<int>(m_data->rows.size()) : 0;
    return std::min(tallestTile, controlHeight + space::xl + ((rows > 0 ? rows : 3) + 1) * tableRowHeight);
}

void Tile::display(const Result<WidgetData>& data)
{
    if (!data && m_data && data.error().code == ErrorCode::Disconnected)
        return;
    m_readAt = currentTime();
    m_error = data ? QString() : data.error().message;
    if (!data) {
        m_data.reset();
    } else if (m_data != *data) {
        m_data = *data;
        takeRows();
    }
    showBody();
    showAge();
    emit wantedHeightChanged();
}

void Tile::takeRows()
{
    if (m_table)
        m_table->display(*m_data);
    m_nothingToDraw.clear();
    m_chartNotes.clear();
    if (m_data->rows.empty())
        return;
    if (m_stat) {
        const Json& value = m_data->rows.front().at(0);
        m_nothingToDraw = value.is_null() ? tr("No value") : QString();
        m_stat->setText(headlineText(value, m_spec.format));
        m_stat->setToolTip(plainToolTip(Wording::line(cellText(value))));
    } else if (m_chart) {
        Result<ChartData> chart = ChartData::of(m_spec, *m_data);
        m_nothingToDraw = chart ? QString() : chart.error().message;
        m_chartNotes = chart ? chart->notes : QStringList();
        m_chart->display(chart ? *std::move(chart) : ChartData());
    }
}

void Tile::followRow(const Json& cells, int button)
{
    Json given = Json::object();
    if (button >= 0) {
        for (const auto& [parameter, name] : m_spec.actions.at(button).params.items())
            given[exactText(parameter).toLower().toStdString()] = cellAt(cells, stringIn(name));
        emit proposalRequested(m_spec.actions.at(button).action, given);
    } else if (!m_spec.filter.isEmpty() && !cellAt(cells, m_spec.x).is_null()) {
        emit filterChosen(m_spec.filter, cellText(cellAt(cells, m_spec.x)));
    } else if (m_data && !m_data->objectType.isEmpty()) {
        for (const QString& part : m_data->objectKey)
            given[part.toStdString()] = cellAt(cells, part);
        emit dataRequested({m_data->objectSource, m_data->objectType, given});
    }
}

void Tile::showBody()
{
    const bool hasValue = m_data && !m_data->rows.empty();
    m_change->setText(hasValue ? comparisonText(m_data->rows.front().at(0), m_data->previous, m_spec.format)
                               : QString());
    const bool asRows = m_spec.type == WidgetType::Table || m_showsTable;
    if (!m_data)
        say(m_error.isEmpty() ? tr("Loading…") : m_error, m_error.isEmpty() ? Tone::Muted : Tone::Danger);
    else if (m_data->rows.empty())
        say(tr("No rows"), Tone::Muted);
    else if (!asRows && !m_nothingToDraw.isEmpty())
        say(m_nothingToDraw, Tone::Muted);
    else
        m_body->setCurrentIndex(m_chart && !asRows ? 2 : 1);

    QStringList notes = m_data && !asRows ? m_chartNotes : QStringList();
    const QString rows = counted(m_data ? std::ssize(m_data->rows) : 0, "row");
    const bool isCut = m_data && m_data->cut;
    if (isCut && m_stat)
        notes << tr("first of several rows");
    else if (isCut && asRows)
        notes << tr("Only the first %1, so no sorting or export").arg(rows);
    else if (m_data && asRows && std::ssize(m_data->rows) > tallestTile / tableRowHeight - 3)
        notes << rows;
    const bool isFiltered = m_data && !m_data->filtered.isEmpty();
    if (isFiltered)
        notes.prepend(noteOnFiltered(m_data->filtered));
    m_note->setText(notes.join("  ·  "));
    m_note->setTone(isFiltered || isCut ? Tone::Attention : Tone::Muted);
    m_note->setVisible(m_stat || !notes.isEmpty());
    m_export->setEnabled(m_data && !isCut);
    update();
}

void Tile::say(const QString& text, Tone tone)
{
    m_message->setTone(tone);
    m_message->display(revealInvisible(text, LineBreaks::Keep));
    m_body->setCurrentIndex(0);
}

void Tile::clear()
{
    m_data.reset();
    m_error.clear();
    showBody();
}

void Tile::showAge()
{
    using namespace std::chrono_literals;
    if (m_readAt == Timestamp())
        return;
    const Milliseconds age = currentTime() - m_readAt;
    m_age->setText(age < 5s ? tr("just now") : tr("%1 ago").arg(Wording::duration(age)));
    m_age->setTone(age < 1min ? Tone::Muted : Tone::Attention);
    m_age->setToolTip(plainToolTip(tr("Read at %1").arg(Wording::exactMoment(m_readAt))));
}

void Tile::showQuery()
{
    auto* dialog = new Dialog("queryDialog", accessibleName(), window());
    auto* text = new TextBox("widgetQuery", tr("Query"));
    const QString sql = stringIn(member(m_spec.query, "sql"));
    const QString source = Wording::line(stringIn(member(m_spec.query, "source")));
    text->display(revealInvisible(sql.isEmpty() ? toText(m_spec.query, 2) : sql, LineBreaks::Keep));
    dialog->addField(sql.isEmpty()          ? tr("Arguments of query_objects")
                         : source.isEmpty() ? tr("SQL")
                                            : tr("SQL on %1").arg(source),
                     text);
    dialog->resize(600, 420);
    dialog->open();
}

void Tile::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    paintBox(painter, rect(), colorOf(Tone::Surface), colorOf(m_error.isEmpty() ? Tone::Line : Tone::Danger));
}

} // namespace belay
