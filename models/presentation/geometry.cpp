#include "models/presentation/geometry.h"

#include <QDataStream>
#include <QLocale>
#include <QStringList>

#include <array>
#include <cmath>

namespace belay {
namespace {

class GeometryReader
{
public:
    explicit GeometryReader(const QByteArray& bytes) : m_bytes(bytes), m_in(bytes) { }

    std::optional<QString> run()
    {
        constexpr int spatiaLiteHeader = 38;
        m_isSpatiaLite = m_bytes.size() > spatiaLiteHeader && m_bytes.front() == 0 && m_bytes[spatiaLiteHeader] == 0x7C
            && m_bytes.back() == '\xFE';
        if (m_isSpatiaLite) {
            next<quint8>();
            setOrder(next<quint8>());
            m_srid = next<qint32>();
            m_in.skipRawData(4 * sizeof(double));
        } else if (m_bytes.startsWith("GP")) {
            skipGeoPackageHeader();
        }
        const QString text = geometry(0, true);
        if (m_isSpatiaLite)
            next<quint8>();
        if (!isSound() || !m_in.atEnd())
            return std::nullopt;
        return m_srid > 0 ? QString("SRID=%1;").arg(m_srid) + text : text;
    }

private:
    enum Shape { Point = 1, LineString, Polygon, MultiPoint, MultiLineString, MultiPolygon, Collection };

    template<class T>
    T next()
    {
        T value{};
        m_in >> value;
        return value;
    }

    [[nodiscard]] bool isSound() const { return m_in.status() == QDataStream::Ok; }

    void setOrder(int flag) { m_in.setByteOrder((flag & 1) != 0 ? QDataStream::LittleEndian : QDataStream::BigEndian); }

    void skipGeoPackageHeader()
    {
        constexpr std::array envelopeBytes{0, 32, 48, 48, 64, 0, 0, 0};
        m_in.skipRawData(3);
        const auto flags = next<quint8>();
        setOrder(flags);
        m_srid = next<qint32>();
        m_in.skipRawData(envelopeBytes.at((flags >> 1) & 7));
    }

    QString position(int dimensions)
    {
        QStringList numbers;
        bool isEmpty = true;
        for (int axis = 0; axis < dimensions; ++axis) {
            const auto value = next<double>();
            isEmpty = isEmpty && std::isnan(value);
            numbers << QString::number(value, std::abs(value) < 1e15 ? 'f' : 'g', QLocale::FloatingPointShortest);
        }
        return isEmpty ? QString() : numbers.join(' ');
    }

    /// The bytes end long before a false count does.
    template<class ReadItem>
    QString list(const ReadItem& readItem)
    {
        QStringList items;
        for (auto count = next<quint32>(); count > 0 && isSound(); --count)
            items << readItem();
        return items.isEmpty() ? QString(" EMPTY") : '(' + items.join(',') + ')';
    }

    QString geometry(int depth, bool isNamed)
    {
        constexpr int deepest = 16;
        // SpatiaLite has a mark here, and one byte order for the whole.
        if (const auto order = next<quint8>(); !m_isSpatiaLite)
            setOrder(order);
        const auto code = next<quint32>();
        if ((code & 0x2000'0000U) != 0)
            m_srid = next<qint32>();
        const quint32 shape = (code & 0x1FFF'FFFFU) % 1000;
        const quint32 thousands = (code & 0x1FFF'FFFFU) / 1000;
        const bool hasZ = (code & 0x8000'0000U) != 0 || thousands == 1 || thousands == 3;
        const bool hasM = (code & 0x4000'0000U) != 0 || thousands == 2 || thousands == 3;
        if (shape < Point || shape > Collection || thousands > 3 || depth > deepest) {
            m_in.setStatus(QDataStream::ReadCorruptData);
            return {};
        }
        const QString body = bodyOf(shape, 2 + (hasZ ? 1 : 0) + (hasM ? 1 : 0), depth);
        constexpr std::array names{"POINT",           "LINESTRING",   "POLYGON",           "MULTIPOINT",
                                   "MULTILINESTRING", "MULTIPOLYGON", "GEOMETRYCOLLECTION"};
        const QString axes = hasZ || hasM ? QString(" %1%2 ").arg(hasZ ? "Z" : "", hasM ? "M" : "") : QString();
        return isNamed ? QString(names.at(shape - 1) + axes + body).replace("  ", " ") : body;
    }

    QString bodyOf(quint32 shape, int dimensions, int depth)
    {
        const auto line = [&] { return list([&] { return position(dimensions); }); };
        if (shape == LineString)
            return line();
        if (shape == Polygon)
            return list(line);
        if (shape != Point)
            return list([&] { return geometry(depth + 1, shape == Collection); });
        const QString place = position(dimensions);
        return place.isEmpty() ? QString(" EMPTY") : '(' + place + ')';
    }

    QByteArray m_bytes;
    QDataStream m_in;
    bool m_isSpatiaLite = false;
    qint32 m_srid = 0;
};

} // namespace

std::optional<QString> wellKnownText(const Json& cell)
{
    const QByteArray digits = stringIn(cell.is_string() ? cell : member(cell, "blob")).toLatin1();
    const QByteArray bytes = QByteArray::fromHex(digits);
    if (bytes.isEmpty() || 2 * bytes.size() != digits.size())
        return std::nullopt;
    return GeometryReader(bytes).run();
}

} // namespace belay
