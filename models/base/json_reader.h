#pragma once

/// Reads JSON that a person or a model wrote: configuration files, dashboard specs, tools' arguments and the bodies of
/// requests. Belay's own records need only `decode`.

#include "models/base/codec.h"

namespace belay {

/// Where a value stood in its file, and its members in the order of that file.
struct JsonLayout
{
    QString key;
    qsizetype keyOffset = 0;
    qsizetype offset = 0;
    std::vector<JsonLayout> children;
};

/// What a reader throws. It can be caught as an Error.
struct JsonFault : Error
{
    JsonFault(qsizetype place, const QString& problem, ErrorCode kind = ErrorCode::Invalid)
        : Error{kind, problem}, offset(place)
    { }

    qsizetype offset; ///< In the file, if there is one.
};

/// One place in a document, which may have left it out. A refusal names the place and what was expected there.
/// The document must outlive its readers.
class JsonReader
{
public:
    /// Refuses as in `limits.model_calls: Expected…`, and never quotes a string, since that may be a secret.
    static JsonReader ofFile(const Json& root, const JsonLayout& layout);
    /// Refuses in the same form, and quotes what it found.
    static JsonReader ofSpec(const Json& root, const QString& path = {});
    /// Refuses as in `"limit" must be…`. Without a name, it reads all of a call's arguments.
    static JsonReader ofArgument(const Json& value, const QString& name = {});

    /// Whether the document has it, even as null.
    [[nodiscard]] bool isWritten() const { return m_value != nullptr; }
    /// Whether it has a value other than null.
    explicit operator bool() const { return !json().is_null(); }
    /// Whether it is more than null, [] or {}.
    [[nodiscard]] bool hasContent() const { return !json().empty(); }
    /// Whether it is more than those, false or "". Models fill the keys that do not apply with any of them.
    [[nodiscard]] bool isSet() const;
    [[nodiscard]] const QString& key() const { return m_key; }
    [[nodiscard]] const QString& path() const { return m_path; }
    /// Null if it was left out.
    [[nodiscard]] const Json& json() const;

    /// Refuses anything but an object with no other keys than these. Outside a file, `kind` is what it calls a key.
    void allowKeys(const QStringList& keys, const QString& kind = "key") const;
    JsonReader operator[](const QString& key) const;
    /// An object's members, or a list's items. None if it was left out.
    [[nodiscard]] std::vector<JsonReader> members() const;
    [[nodiscard]] std::vector<JsonReader> items() const;

    /// As a string, a flag, a number or a named enum, which must be there.
    template<class T>
    [[nodiscard]] T as() const
    {
        try {
            T value{};
            codec::read(json(), value);
            return value;
        } catch (const codec::Mismatch& mismatch) {
            expected(mismatch.expected);
        }
    }

    [[nodiscard]] QString text(const QString& fallback) const { return *this ? as<QString>() : fallback; }
    /// A string that is neither left out nor blank, trimmed. `what` describes it for the refusal.
    [[nodiscard]] QString requiredText(const QString& what) const;
    [[nodiscard]] bool flag(bool fallback) const;
    [[nodiscard]] int wholeNumber(int least, int most) const;
    [[nodiscard]] double number(double least, double most) const;
    /// Suggests the nearest of the names to one that is misspelt.
    [[nodiscard]] qsizetype indexAmong(const QStringList& names) const;

    template<NamedEnum E>
    [[nodiscard]] E choice(E fallback) const
    {
        return *this ? static_cast<E>(indexAmong(allNames<E>())) : fallback;
    }

    [[noreturn]] void refuse(const QString& problem, ErrorCode code = ErrorCode::Invalid) const;
    /// In a file, this points at the key instead of its value.
    [[noreturn]] void refuseKey(const QString& problem) const;
    [[noreturn]] void expected(const QString& what) const;

private:
    enum class Document { File, Spec, Call };

    JsonReader(Document document, const Json* value, const JsonLayout* layout, QString path);
    [[nodiscard]] JsonReader memberAt(const QString& key, const JsonLayout* layout) const;
    [[nodiscard]] QString withPath(const QString& problem) const;

    Document m_document;
    const Json* m_value;
    const JsonLayout* m_layout; ///< Only a file has one.
    QString m_key;
    QString m_path;
    qsizetype m_offset; ///< Of the value, or of the object that lacks it.
};

} // namespace belay
