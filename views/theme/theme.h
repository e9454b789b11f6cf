#pragma once

#include <QColor>
#include <QFont>

class QPainter;
class QRect;
class QRectF;

namespace belay {

enum class Theme { Light, Dark };

/// A colour by its meaning.
enum class Tone { Window, Surface, Selection, Line, Outline, Text, Muted, Accent, Attention, Success, Danger, Unknown };

enum class Type { Small, SmallStrong, Body, Strong, Title, Code };

namespace space {
constexpr int xs = 4;
constexpr int s = 8;
constexpr int m = 12;
constexpr int l = 16;
constexpr int xl = 24;
} // namespace space

constexpr int cornerRadius = 6;
constexpr int iconExtent = 16;
constexpr int controlHeight = 28;

/// Gives the application its style, font and palette: the remembered theme, or else the system's.
void installTheme();
/// Switches to it, and remembers it for the next start.
void chooseTheme(Theme theme);
Theme currentTheme();

QColor colorOf(Tone tone);
/// The tone as a faint background.
QColor washOf(Tone tone);
QFont fontOf(Type type);

/// Draws `resources/icons/NAME.svg` in one colour, centred in `rect`.
void paintIcon(QPainter& painter, const QRect& rect, const QString& name, const QColor& color, int size = iconExtent);
/// A rounded box. An invalid colour is left out.
void paintBox(QPainter& painter, const QRectF& rect, const QColor& fill, const QColor& border = {});

} // namespace belay
