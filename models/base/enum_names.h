#pragma once

#include <QString>
#include <QStringList>

#include <optional>
#include <type_traits>

namespace belay {

/// An enum with an `enumNames` overload that lists its public names in the order of its values.
template<class E>
concept NamedEnum = std::is_enum_v<E> && requires(E value)
{
    enumNames(value);
};

template<NamedEnum E>
QString nameOf(E value)
{
    return QString::fromLatin1(enumNames(value).at(static_cast<std::size_t>(value)));
}

template<NamedEnum E>
QStringList allNames()
{
    QStringList names;
    for (const char* name : enumNames(E{}))
        names << QString::fromLatin1(name);
    return names;
}

template<NamedEnum E>
std::optional<E> enumNamed(const QString& name)
{
    int index = 0;
    for (const char* candidate : enumNames(E{})) {
        if (name == QLatin1String(candidate))
            return static_cast<E>(index);
        ++index;
    }
    return std::nullopt;
}

} // namespace belay
