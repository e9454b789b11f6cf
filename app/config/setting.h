#pragma once

#include "app/config/config_syntax.h"
#include "models/base/enum_names.h"

#include <QProcessEnvironment>

namespace belay {

/// One place in a configuration, which the file may have left out. Each reader throws a ConfigFault that names the
/// place and what was expected. None quotes a string that it found, since that may be a secret.
class Setting
{
public:
    /// `root` must outlive every setting that comes from it.
    explicit Setting(const ConfigNode& root);

    /// Whether the file has it, even as null.
    [[nodiscard]] bool isWritten() const { return m_node != nullptr; }
    /// Whether it has a value other than null.
    explicit operator bool() const { return m_node && !m_node->value.is_null(); }
    [[nodiscard]] const QString& key() const { return m_key; }

    /// Refuses anything but an object with no other keys than these.
    void allowKeys(const QStringList& keys) const;
    Setting operator[](const QString& key) const;
    /// An object's members, or a list's items, in the order of the file. None if it was left out.
    [[nodiscard]] std::vector<Setting> members() const;
    [[nodiscard]] std::vector<Setting> items() const;
    [[nodiscard]] bool hasContent() const;

    [[nodiscard]] QString text(const QString& fallback) const;
    /// A string that is neither left out nor blank. `what` describes it for the error.
    [[nodiscard]] QString requiredText(const QString& what) const;
    /// The same, with each ${VARIABLE} replaced.
    [[nodiscard]] QString expandedText(const QString& what, const QProcessEnvironment& environment) const;
    [[nodiscard]] bool flag(bool fallback) const;
    [[nodiscard]] int wholeNumber(int least, int most) const;
    [[nodiscard]] double number(double least, double most) const;
    /// Null if it was left out.
    [[nodiscard]] Json json() const;

    template<NamedEnum E>
    [[nodiscard]] E choice(E fallback) const
    {
        return *this ? static_cast<E>(indexAmong(allNames<E>())) : fallback;
    }
    [[nodiscard]] qsizetype indexAmong(const QStringList& names) const;

    [[noreturn]] void refuse(const QString& problem) const;
    [[noreturn]] void refuseKey(const QString& problem) const;
    [[noreturn]] void expected(const QString& what) const;

private:
    Setting(const ConfigNode* node, QString key, QString path, qsizetype offset);
    [[nodiscard]] QString pathTo(const QString& key) const;

    const ConfigNode* m_node;
    QString m_key;
    QString m_path;
    qsizetype m_offset; ///< Of the value, or of the object that lacks it.
};

} // namespace belay
