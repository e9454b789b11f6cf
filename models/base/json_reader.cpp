#include "models/base/json_reader.h"

#include "models/base/name_lookup.h"
#include "models/base/text.h"

#include <QLocale>
#include <QRegularExpression>

#include <cmath>

namespace belay {
namespace {

QString withoutQuoting(const Json& value)
{
    if (value.is_string())
        return stringIn(value).trimmed().isEmpty() ? "an empty string" : "a string";
    if (value.is_structured())
        return value.is_object() ? "an object" : "a list";
    return toText(value);
}

QString rangeText(double least, double most)
{
    const auto written = [](double value) {
        return QLocale(QLocale::English).toString(value, 'f', QLocale::FloatingPointShortest);
    };
    return QString("from %1 to %2").arg(written(least), written(most));
}

} // namespace

JsonReader::JsonReader(Document document, const Json* value, const JsonLayout* layout, QString path)
    : m_document(document),
      m_value(value),
      m_layout(layout),
      m_path(std::move(path)),
      m_offset(layout ? layout->offset : 0)
{ }

JsonReader JsonReader::ofFile(const Json& root, const JsonLayout& layout)
{
    return {Document::File, &root, &layout, {}};
}

JsonReader JsonReader::ofSpec(const Json& root, const QString& path)
{
    return {Document::Spec, &root, nullptr, path};
}

JsonReader JsonReader::ofArgument(const Json& value, const QString& name)
{
    return {Document::Call, &value, nullptr, name};
}

bool JsonReader::isSet() const
{
    return json().is_string() ? !stringIn(json()).isEmpty() : hasContent() && json() != false;
}

const Json& JsonReader::json() const
{
    static const Json absent;
    return m_value ? *m_value : absent;
}

void JsonReader::allowKeys(const QStringList& keys, const QString& kind) const
{
    static const QRegularExpression fitsPath(R"(\A\w{1,80}\z)");
    if (*this && !json().is_object())
        expected(m_layout ? "an object, with keys such as " + keys.mid(0, 3).join(", ")
                          : "an object with the keys " + toText(keys));
    if (m_layout) {
        for (const JsonReader& given : members()) {
            if (!keys.contains(given.key()))
                given.refuseKey("Unknown key. " + suggestion(given.key(), keys));
        }
    } else if (const std::optional<QString> key = firstUnknownKey(json(), keys)) {
        (key->contains(fitsPath) ? (*this)[*key] : *this).refuse(unknownName(kind, *key, keys).message);
    }
}

JsonReader JsonReader::memberAt(const QString& key, const JsonLayout* layout) const
{
    const auto found = json().find(key.toStdString());
    const QString step = revealInvisible(shortened(key, 80));
    JsonReader reader(m_document, found == json().end() ? nullptr : &*found, layout,
                      m_path.isEmpty() ? step : m_path + '.' + step);
    reader.m_key = key;
    reader.m_offset = layout ? layout->offset : m_offset;
    return reader;
}

JsonReader JsonReader::operator[](const QString& key) const
{
    if (!m_layout)
        return memberAt(key, nullptr);
    const auto found = std::ranges::find(m_layout->children, key, &JsonLayout::key);
    return memberAt(key, found == m_layout->children.end() ? nullptr : &*found);
}

std::vector<JsonReader> JsonReader::members() const
{
    if (*this && !json().is_object())
        expected("an object");
    std::vector<JsonReader> found;
    found.reserve(json().size());
    for (const auto& item : json().items()) {
        const JsonLayout* layout = m_layout ? &m_layout->children[found.size()] : nullptr;
        found.push_back(memberAt(layout ? layout->key : exactText(item.key()), layout));
    }
    return found;
}

std::vector<JsonReader> JsonReader::items() const
{
    if (*this && !json().is_array())
        expected("a list in [ ]");
    std::vector<JsonReader> found;
    found.reserve(json().size());
    for (const Json& item : json()) {
        found.push_back({m_document, &item, m_layout ? &m_layout->children[found.size()] : nullptr,
                         m_path + '[' + QString::number(found.size()) + ']'});
    }
    return found;
}

QString JsonReader::requiredText(const QString& what) const
{
    QString found = stringIn(json()).trimmed();
    if (found.isEmpty())
        expected(what);
    return found;
}

bool JsonReader::flag(bool fallback) const
{
    if (*this && !json().is_boolean())
        expected("true or false, without quotes");
    return *this ? json().get<bool>() : fallback;
}

int JsonReader::wholeNumber(int least, int most) const
{
    const double value = json().is_number() ? json().get<double>() : NAN;
    if (value != std::trunc(value) || value < least || value > most)
        expected("a whole number " + rangeText(least, most));
    return static_cast<int>(value);
}

double JsonReader::number(double least, double most) const
{
    const double value = json().is_number() ? json().get<double>() : NAN;
    if (std::isnan(value) || value < least || value > most)
        expected("a number " + rangeText(least, most));
    return value;
}

qsizetype JsonReader::indexAmong(const QStringList& names) const
{
    const QString name = requiredText("one of " + names.mid(0, 20).join(", "));
    if (!names.contains(name))
        refuse("Unknown value. " + suggestion(name, names));
    return names.indexOf(name);
}

QString JsonReader::withPath(const QString& problem) const
{
    if (m_path.isEmpty() || m_document == Document::Call)
        return m_document == Document::Spec ? "spec: " + problem : problem;
    return m_path + ": " + problem;
}

void JsonReader::refuse(const QString& problem, ErrorCode code) const
{
    throw JsonFault(m_offset, withPath(problem), code);
}

void JsonReader::refuseKey(const QString& problem) const
{
    throw JsonFault(m_layout ? m_layout->keyOffset : m_offset, withPath(problem));
}

void JsonReader::expected(const QString& what) const
{
    if (m_document == Document::Call && !m_path.isEmpty()) {
        refuse(*this ? QString("%1 must be %2, not %3.").arg(inQuotes(m_path), what, shown(json()))
                     : QString("%1 is missing. It must be %2.").arg(inQuotes(m_path), what));
    }
    if (!isWritten())
        refuse(QString("This key is missing. Expected %1.").arg(what));
    refuse(QString("Expected %1, but found %2.")
               .arg(what, m_document == Document::File ? withoutQuoting(json()) : shown(json())));
}

} // namespace belay
