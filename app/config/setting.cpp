#include "app/config/setting.h"

#include "app/config/suggestion.h"
#include "models/base/text.h"

#include <QLocale>
#include <QRegularExpression>

#include <cmath>

namespace belay {
namespace {

QString printable(const QString& name)
{
    return revealInvisible(shortened(name, 80));
}

QString kindOf(const Json& value)
{
    if (value.is_string())
        return stringIn(value).trimmed().isEmpty() ? "an empty string" : "a string";
    if (value.is_structured())
        return value.is_object() ? "an object" : "a list";
    return toText(value);
}

QString plainNumber(double value)
{
    return QLocale(QLocale::English).toString(value, 'f', QLocale::FloatingPointShortest);
}

Json wholeValue(const ConfigNode& node)
{
    Json value = node.value;
    for (const ConfigNode& child : node.children)
        (value.is_object() ? value[child.key.toStdString()] : value.emplace_back()) = wholeValue(child);
    return value;
}

} // namespace

Setting::Setting(const ConfigNode& root) : Setting(&root, {}, {}, root.offset) { }

Setting::Setting(const ConfigNode* node, QString key, QString path, qsizetype offset)
    : m_node(node), m_key(std::move(key)), m_path(std::move(path)), m_offset(offset)
{ }

QString Setting::pathTo(const QString& key) const
{
    return m_path.isEmpty() ? printable(key) : m_path + '.' + printable(key);
}

void Setting::allowKeys(const QStringList& keys) const
{
    if (*this && !m_node->value.is_object())
        expected("an object, with keys such as " + keys.mid(0, 3).join(", "));
    for (const Setting& setting : members()) {
        if (!keys.contains(setting.key()))
            setting.refuseKey("Unknown key. " + suggestion(setting.key(), keys));
    }
}

Setting Setting::operator[](const QString& key) const
{
    if (m_node) {
        for (const ConfigNode& child : m_node->children) {
            if (child.key == key)
                return {&child, key, pathTo(key), child.offset};
        }
    }
    return {nullptr, key, pathTo(key), m_offset};
}

std::vector<Setting> Setting::members() const
{
    if (!*this)
        return {};
    if (!m_node->value.is_object())
        expected("an object");
    std::vector<Setting> found;
    found.reserve(m_node->children.size());
    for (const ConfigNode& child : m_node->children)
        found.push_back({&child, child.key, pathTo(child.key), child.offset});
    return found;
}

std::vector<Setting> Setting::items() const
{
    if (!*this)
        return {};
    if (!m_node->value.is_array())
        expected("a list in [ ]");
    std::vector<Setting> found;
    found.reserve(m_node->children.size());
    for (const ConfigNode& child : m_node->children)
        found.push_back({&child, {}, m_path + '[' + QString::number(found.size()) + ']', child.offset});
    return found;
}

bool Setting::hasContent() const
{
    return *this && (!m_node->value.is_structured() || !m_node->children.empty());
}

QString Setting::text(const QString& fallback) const
{
    if (*this && !m_node->value.is_string())
        expected("a string");
    return *this ? stringIn(m_node->value) : fallback;
}

QString Setting::requiredText(const QString& what) const
{
    QString found = *this ? stringIn(m_node->value).trimmed() : QString();
    if (found.isEmpty())
        expected(what);
    return found;
}

QString Setting::expandedText(const QString& what, const QProcessEnvironment& environment) const
{
    static const QRegularExpression reference(R"(\$\$\{|\$\{(?:([A-Za-z_]\w*)\})?)");
    const QString written = requiredText(what);
    QString expanded;
    qsizetype copied = 0;
    for (const QRegularExpressionMatch& match : reference.globalMatch(written)) {
        expanded += QStringView(written).sliced(copied, match.capturedStart() - copied);
        copied = match.capturedEnd();
        const QString variable = match.captured(1);
        if (match.captured() == "$${")
            expanded += "${";
        else if (variable.isEmpty())
            refuse("Expected a variable as in ${NAME}. Write $${ for the characters themselves.");
        else if (environment.value(variable).isEmpty())
            refuse(QString("The environment variable %1 is not set.").arg(printable(variable)));
        else
            expanded += environment.value(variable);
    }
    return expanded + written.mid(copied);
}

bool Setting::flag(bool fallback) const
{
    if (*this && !m_node->value.is_boolean())
        expected("true or false, without quotes");
    return *this ? m_node->value.get<bool>() : fallback;
}

int Setting::wholeNumber(int least, int most) const
{
    const double value = *this && m_node->value.is_number() ? m_node->value.get<double>() : NAN;
    if (value != std::trunc(value) || value < least || value > most)
        expected(QString("a whole number from %1 to %2").arg(plainNumber(least), plainNumber(most)));
    return static_cast<int>(value);
}

double Setting::number(double least, double most) const
{
    const double value = *this && m_node->value.is_number() ? m_node->value.get<double>() : NAN;
    if (std::isnan(value) || value < least || value > most)
        expected(QString("a number from %1 to %2").arg(plainNumber(least), plainNumber(most)));
    return value;
}

Json Setting::json() const
{
    return m_node ? wholeValue(*m_node) : Json();
}

qsizetype Setting::indexAmong(const QStringList& names) const
{
    const QString name = requiredText("one of " + names.mid(0, 20).join(", "));
    if (!names.contains(name))
        refuse("Unknown value. " + suggestion(name, names));
    return names.indexOf(name);
}

void Setting::refuse(const QString& problem) const
{
    throw ConfigFault{m_offset, m_path.isEmpty() ? problem : m_path + ": " + problem};
}

void Setting::refuseKey(const QString& problem) const
{
    throw ConfigFault{m_node ? m_node->keyOffset : m_offset, m_path + ": " + problem};
}

void Setting::expected(const QString& what) const
{
    if (!m_node)
        refuse(QString("This key is missing. Expected %1.").arg(what));
    refuse(QString("Expected %1, but found %2.").arg(what, kindOf(m_node->value)));
}

} // namespace belay
