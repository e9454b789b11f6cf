#include "views/theme/theme.h"

#include "views/theme/flat_style.h"

#include <QApplication>
#include <QFontDatabase>
#include <QPainter>
#include <QPixmapCache>
#include <QSettings>
#include <QSvgRenderer>
#include <QToolTip>

#include <array>

namespace belay {
namespace {

constexpr auto themeSetting = "theme";

QColor colorIn(Theme theme, Tone tone)
{
    // In the order of Tone.
    constexpr std::array<QRgb, 12> light{0xF4F5F7, 0xFFFFFF, 0xDCE7FB, 0xE0E3E9, 0x7C8696, 0x1B1F27,
                                         0x566070, 0x1F5BC7, 0x875400, 0x176B3A, 0xB42323, 0x7436B8};
    constexpr std::array<QRgb, 12> dark{0x16191F, 0x1E222A, 0x263653, 0x303641, 0x737E90, 0xE4E7EC,
                                        0xA0A9B8, 0x7FAEFF, 0xEDB54F, 0x62CB8C, 0xFF8E86, 0xC7A0F8};
    return (theme == Theme::Dark ? dark : light).at(static_cast<std::size_t>(tone));
}

QPalette paletteOf(Theme theme)
{
    using enum QPalette::ColorRole;
    QPalette palette;
    const auto set = [&](Tone tone, std::initializer_list<QPalette::ColorRole> roles) {
        for (const QPalette::ColorRole role : roles)
            palette.setColor(role, colorIn(theme, tone));
    };
    set(Tone::Window, {Window, AlternateBase});
    set(Tone::Surface, {Base, Button, ToolTipBase, Light});
    set(Tone::Selection, {Highlight});
    set(Tone::Line, {Mid, Midlight});
    set(Tone::Outline, {Dark, Shadow});
    set(Tone::Text, {WindowText, Text, ButtonText, ToolTipText, HighlightedText, BrightText});
    set(Tone::Muted, {PlaceholderText});
    set(Tone::Accent, {Link, LinkVisited});
    for (const QPalette::ColorRole role : {WindowText, Text, ButtonText})
        palette.setColor(QPalette::Disabled, role, colorIn(theme, Tone::Outline));
    return palette;
}

void applyTheme(Theme theme)
{
    QApplication::setPalette(paletteOf(theme));
    QToolTip::setPalette(QApplication::palette());
}

} // namespace

void installTheme()
{
    const QString system = currentTheme() == Theme::Dark ? "dark" : "light";
    QApplication::setStyle(new FlatStyle);
    QFont font = QApplication::font();
    if (QFontDatabase::hasFamily("Inter"))
        font.setFamilies({"Inter", font.family()});
    font.setPixelSize(13);
    QApplication::setFont(font);
    applyTheme(QSettings().value(themeSetting, system).toString() == "dark" ? Theme::Dark : Theme::Light);
}

void chooseTheme(Theme theme)
{
    QSettings().setValue(themeSetting, theme == Theme::Dark ? "dark" : "light");
    applyTheme(theme);
}

Theme currentTheme()
{
    const QPalette palette = QGuiApplication::palette();
    return palette.window().color().lightness() < palette.windowText().color().lightness() ? Theme::Dark : Theme::Light;
}

QColor colorOf(Tone tone)
{
    return colorIn(currentTheme(), tone);
}

QColor washOf(Tone tone)
{
    // The light theme's colours are dark enough for text, and turn muddy when thinned.
    QColor color = colorIn(Theme::Dark, tone);
    color.setAlpha(currentTheme() == Theme::Dark ? 28 : 40);
    return color;
}

QFont fontOf(Type type)
{
    QFont font = QApplication::font();
    if (type == Type::Code) {
        font.setFamilies({"DejaVu Sans Mono", QFontDatabase::systemFont(QFontDatabase::FixedFont).family()});
        font.setStyleHint(QFont::Monospace);
    }
    const bool small = type == Type::Small || type == Type::SmallStrong || type == Type::Code;
    font.setPixelSize(type == Type::Title ? 16 : small ? 12 : 13);
    if (type == Type::SmallStrong || type == Type::Strong || type == Type::Title)
        font.setWeight(QFont::DemiBold);
    return font;
}

void paintIcon(QPainter& painter, const QRect& rect, const QString& name, const QColor& color, int size)
{
    const qreal ratio = painter.device()->devicePixelRatioF();
    const QString key = QString("belay/%1/%2/%3/%4").arg(name).arg(color.rgba()).arg(size).arg(ratio);
    QPixmap pixmap;
    if (!QPixmapCache::find(key, &pixmap)) {
        pixmap = QPixmap(QSize(size, size) * ratio);
        pixmap.fill(Qt::transparent);
        QPainter tint(&pixmap);
        QSvgRenderer(":/icons/" + name + ".svg").render(&tint);
        tint.setCompositionMode(QPainter::CompositionMode_SourceIn);
        tint.fillRect(pixmap.rect(), color);
        tint.end();
        pixmap.setDevicePixelRatio(ratio);
        QPixmapCache::insert(key, pixmap);
    }
    painter.drawPixmap(rect.x() + (rect.width() - size) / 2, rect.y() + (rect.height() - size) / 2, pixmap);
}

void paintBox(QPainter& painter, const QRectF& rect, const QColor& fill, const QColor& border)
{
    const qreal inset = border.isValid() ? 0.5 : 0;
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(border.isValid() ? QPen(border) : QPen(Qt::NoPen));
    painter.setBrush(fill.isValid() ? QBrush(fill) : QBrush());
    painter.drawRoundedRect(rect.adjusted(inset, inset, -inset, -inset), cornerRadius, cornerRadius);
    painter.restore();
}

} // namespace belay
