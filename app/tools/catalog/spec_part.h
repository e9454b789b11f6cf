#pragma once

#include "models/base/name_lookup.h"
#include "models/protocol/tool_arguments.h"

#include <QRegularExpression>

namespace belay::arguments {

/// A value in a spec, which knows its path. Its refusals are thrown, as in tool_arguments.h.
class SpecPart
{
public:
    explicit SpecPart(const Json& value, QString path = {}) : m_value(value), m_path(std::move(path)) { }

    [[nodiscard]] const Json& value() const { return m_value; }
    [[nodiscard]] const QString& path() const { return m_path; }
    /// Models fill the keys that do not apply with null, false, "" or [].
    [[nodiscard]] bool isSet() const
    {
        return m_value.is_string() ? !stringIn(m_value).isEmpty() : !m_value.empty() && m_value != false;
    }

    SpecPart operator[](const char* key) const
    {
        return SpecPart(member(m_value, key), m_path.isEmpty() ? key : m_path + '.' + key);
    }

    [[nodiscard]] SpecPart item(std::size_t index) const
    {
        return SpecPart(m_value.at(index), m_path + '[' + QString::number(index) + ']');
    }

    [[noreturn]] void fail(const QString& message, ErrorCode code = ErrorCode::Invalid) const
    {
        throw Error{code, (m_path.isEmpty() ? "spec" : m_path) + ": " + message};
    }

    [[noreturn]] void failAs(const QString& expected) const
    {
        fail(m_value.is_null() ? QString("This is missing. It must be %1.").arg(expected)
                               : QString("This must be %1, not %2.").arg(expected, shown(m_value)));
    }

    void expectAtMost(qsizetype count, qsizetype limit, const char* things) const
    {
        if (count > limit)
            fail(QString("This has %1 %2, and the limit is %3.").arg(count).arg(things).arg(limit),
                 ErrorCode::LimitExceeded);
    }

    void expectObject(const ArgumentList& list) const
    {
        const QStringList keys = keysOf(list);
        static const QRegularExpression plainKey(R"(\A\w{1,80}\z)");
        if (!m_value.is_object())
            failAs("an object with the keys " + keys.join(", "));
        if (const std::optional<QString> key = firstUnknownKey(m_value, keys))
            (key->contains(plainKey) ? (*this)[qPrintable(*key)] : *this).fail(unknownName("key", *key, keys).message);
    }

    [[nodiscard]] QString text(int longest) const
    {
        QString text = stringIn(m_value);
        if (text.trimmed().isEmpty())
            failAs("a string that is not empty");
        expectAtMost(text.toUcs4().size(), longest, "characters");
        return text;
    }

    template<NamedEnum E>
    [[nodiscard]] E choice() const
    {
        const std::optional<E> chosen = enumNamed<E>(stringIn(m_value));
        if (!chosen)
            failAs("one of " + allNames<E>().join(", "));
        return *chosen;
    }

    [[nodiscard]] bool flag() const
    {
        if (isSet() && !m_value.is_boolean())
            failAs("true or false");
        return m_value == true;
    }

    /// None if it is not set.
    [[nodiscard]] std::vector<SpecPart> items(qsizetype most, const char* things) const
    {
        if (isSet() && !m_value.is_array())
            failAs(QString("a list of %1").arg(things));
        std::vector<SpecPart> all;
        expectAtMost(isSet() ? std::ssize(m_value) : 0, most, things);
        for (std::size_t index = 0; isSet() && index < m_value.size(); ++index)
            all.push_back(item(index));
        return all;
    }

    /// The one of `known` that it names. `kind` is what they are.
    [[nodiscard]] QString oneOf(const QStringList& known, const QString& kind) const
    {
        const std::optional<qsizetype> index = indexOfName(known, text(1'000));
        if (!index)
            fail(unknownName(kind, stringIn(m_value), known).message);
        return known[*index];
    }

    /// The column that it names, as the query spells it.
    [[nodiscard]] QString column(const QStringList& columns) const
    {
        if (!m_value.is_string())
            failAs("the name of one of the query's columns");
        QString name = oneOf(columns, "column");
        if (columns.count(name) > 1)
            fail(QString("The query has several columns called %1. Rename them with AS.").arg(shown(m_value)));
        return name;
    }

private:
    const Json& m_value;
    QString m_path;
};

/// Collects the mistakes in a spec, so that one refusal can name them all.
class SpecFaults
{
public:
    /// Whether the check passed.
    bool check(const std::function<void()>& work)
    {
        try {
            work();
            return true;
        } catch (const Error& error) {
            m_isSourceDown = m_isSourceDown || error.code == ErrorCode::Unavailable || error.code == ErrorCode::Timeout;
            m_all = {m_all.message.isEmpty() ? error.code : m_all.code,
                     (m_all.message + '\n' + error.message).trimmed()};
            return false;
        }
    }

    [[nodiscard]] bool isSourceDown() const { return m_isSourceDown; }

    void throwAny() const
    {
        if (!m_all.message.isEmpty())
            throw Error(m_all);
    }

private:
    Error m_all;
    bool m_isSourceDown = false;
};

} // namespace belay::arguments
