#include "views/approvals/line_painter.h"

#include "views/common/lists.h"
#include "views/common/status.h"
#include "views/common/text.h"

#include <QPainter>

namespace belay {
namespace {

constexpr int pieceGap = 6;
constexpr int tickRoom = iconExtent + space::s;

Type typeOfPiece(const CellPiece& piece, bool inHeading)
{
    const bool isStrong = piece.style == CellPiece::Style::New || (inHeading && piece.style != CellPiece::Style::Faint);
    return isStrong ? Type::SmallStrong : Type::Small;
}

} // namespace

LinePainter::LinePainter(const ChangesModel& model, const ChangesModel::Line& line, int column)
    : m_model(model), m_line(line), m_column(column), m_pieces(model.piecesOf(line, column))
{
    if (line.kind == ChangesModel::Line::Heading)
        return;
    const QStringList& unusual = model.changeOf(line).unusual;
    m_isUnusualRow = line.kind == ChangesModel::Line::Row && !unusual.isEmpty();
    m_isUnusualCell = column > 0 && unusual.contains(model.columnOf(line, column));
}

int LinePainter::indent() const
{
    if (m_column > 0)
        return space::s;
    return space::l + (m_model.isDivisible() ? tickRoom : 0)
        + (m_line.kind == ChangesModel::Line::Field ? space::m : 0);
}

int LinePainter::widthOf(const CellPiece& piece) const
{
    const QFontMetrics metrics(fontOf(typeOfPiece(piece, m_line.kind == ChangesModel::Line::Heading)));
    return metrics.horizontalAdvance(piece.text) + (piece.style == CellPiece::Style::Tag ? space::m : 1);
}

int LinePainter::width() const
{
    int total = indent() + space::m + (m_isUnusualCell ? iconExtent : 0);
    for (const CellPiece& piece : m_pieces)
        total += widthOf(piece) + pieceGap;
    return total;
}

std::vector<QRect> LinePainter::placesIn(const QRect& cell) const
{
    std::vector<int> widths;
    widths.reserve(m_pieces.size());
    for (const CellPiece& piece : m_pieces)
        widths.push_back(widthOf(piece));
    std::vector<int> rising = widths;
    std::ranges::sort(rising);
    int left = static_cast<int>(widths.size());
    int room = cell.width() - indent() - left * pieceGap;
    int widest = cell.width();
    for (const int wanted : rising) {
        if (wanted * left > room) {
            widest = std::max(room / left, 0);
            break;
        }
        room -= wanted;
        --left;
    }

    std::vector<QRect> places;
    places.reserve(widths.size());
    int x = cell.x() + indent();
    for (const int wanted : widths) {
        places.emplace_back(x, cell.y(), std::min(wanted, widest), cell.height());
        x += places.back().width() + pieceGap;
    }
    return places;
}

void LinePainter::paint(QPainter& painter, const QRect& cell, bool selected) const
{
    painter.save();
    painter.setClipRect(cell);
    painter.fillRect(cell, colorOf(selected ? Tone::Selection : Tone::Surface));
    if (m_line.kind == ChangesModel::Line::Heading || (m_isUnusualRow && !selected))
        painter.fillRect(cell, washOf(m_isUnusualRow ? Tone::Attention : Tone::Muted));
    else if (m_line.kind == ChangesModel::Line::Row)
        painter.fillRect(QRect(cell.topLeft(), QSize(cell.width(), 1)), washOf(Tone::Muted));

    if (const auto tick = m_column == 0 ? m_model.tickOf(m_line) : std::nullopt)
        paintTickBox(painter, {cell.x() + space::l, cell.center().y() - 6, 14, 14}, *tick);
    if (m_model.isLeftOut(m_line))
        painter.setOpacity(0.45);
    const std::vector<QRect> places = placesIn(cell);
    for (std::size_t number = 0; number < places.size(); ++number)
        paintPiece(painter, m_pieces[number], places[number]);
    if (m_isUnusualCell && !places.empty()) {
        const int left = std::min(places.back().right() + pieceGap, cell.right() - iconExtent);
        paintStatusIcon(painter, {left, cell.y(), iconExtent, cell.height()}, statusOf(Severity::Attention));
    }
    painter.restore();
}

void LinePainter::paintPiece(QPainter& painter, const CellPiece& piece, const QRect& place) const
{
    using Style = CellPiece::Style;
    if (piece.style == Style::Tag) {
        // A frame, which no text can imitate.
        paintBox(painter, place.adjusted(0, 4, 0, -3), {}, colorOf(Tone::Line));
        paintLine(painter, place, piece.text, Type::Small, Tone::Muted, Qt::AlignHCenter);
        return;
    }
    // In the order of Style.
    constexpr std::array tones{Tone::Text, Tone::Muted, Tone::Muted, Tone::Success, Tone::Danger};
    const Tone tone = m_isUnusualCell && piece.style == Style::New ? Tone::Attention
                                                                   : tones.at(static_cast<std::size_t>(piece.style));
    const int drawn =
        paintLine(painter, place, piece.text, typeOfPiece(piece, m_line.kind == ChangesModel::Line::Heading), tone);
    if (piece.leadsTo) {
        painter.setPen(QPen(colorOf(Tone::Outline), 1, Qt::DotLine));
        painter.drawLine(place.x(), place.bottom() - 3, place.x() + drawn, place.bottom() - 3);
    }
}

bool LinePainter::isTickAt(const QRect& cell, QPoint point) const
{
    return m_column == 0 && point.x() < cell.x() + space::l + tickRoom && m_model.tickOf(m_line);
}

std::optional<RowName> LinePainter::linkAt(const QRect& cell, QPoint point) const
{
    const std::vector<QRect> places = placesIn(cell);
    for (std::size_t number = 0; number < places.size(); ++number) {
        if (places[number].contains(point))
            return m_pieces[number].leadsTo;
    }
    return std::nullopt;
}

} // namespace belay
