#include "app/agents/providers/tool_schema.h"

#include "app/agents/providers/dialect.h"
#include "models/base/text.h"

#include <QRegularExpression>

#include <algorithm>

namespace belay {
namespace {

constexpr std::array unions{"allOf", "anyOf", "oneOf"};
constexpr auto asTextMark = "x-as-text";
constexpr auto fillerMark = "x-filler";
constexpr int deepestPlainSchema = 6;
constexpr int deepestTextValue = 24;

/// Follows references and merges unions, within a bound on the work, since both can be made to multiply.
class Flattener
{
public:
    explicit Flattener(const Json& root) : m_root(root) { }

    [[nodiscard]] bool isSpent() const { return m_steps <= 0; }

    /// The same node without a reference or a union of its own.
    Json flattened(const Json& node, int depth = 0)
    {
        constexpr int deepest = 16;
        if (!node.is_object() || depth > deepest || --m_steps <= 0)
            return Json::object();
        Json flat = node;
        if (flat.erase("$ref") > 0)
            absorb(flat, flattened(referred(stringIn(member(node, "$ref"))), depth + 1), true);
        for (const char* key : unions) {
            flat.erase(key);
            std::vector<Json> branches;
            for (const Json& branch : elementsIn(member(node, key))) {
                if (member(branch, "type") != "null")
                    branches.push_back(flattened(branch, depth + 1));
            }
            const bool isEither = key != unions.front();
            if (isEither)
                keepWhatAllRequire(branches);
            for (const Json& branch : branches)
                absorb(flat, branch, !isEither || branches.size() == 1);
        }
        return flat;
    }

private:
    [[nodiscard]] Json referred(const QString& reference) const
    {
        try {
            return reference.startsWith('#') ? m_root.at(Json::json_pointer(reference.mid(1).toStdString())) : Json();
        } catch (const Json::exception&) {
            return nullptr;
        }
    }

    static void keepWhatAllRequire(std::vector<Json>& branches)
    {
        std::map<Json, std::size_t> counts;
        for (const Json& branch : branches) {
            for (const Json& name : elementsIn(member(branch, "required")))
                ++counts[name];
        }
        Json common = Json::array();
        for (const auto& [name, count] : counts) {
            if (count == branches.size())
                common.push_back(name);
        }
        for (Json& branch : branches)
            branch["required"] = common;
    }

    /// Unless the branch `isCertain`, only its shape is taken, and none of its limits.
    static void absorb(Json& whole, const Json& branch, bool isCertain)
    {
        for (const auto& [key, value] : branch.items()) {
            if (key == "properties" && value.is_object()) {
                if (!whole[key].is_object())
                    whole[key] = Json::object();
                for (const auto& [name, property] : value.items())
                    offerProperty(whole[key], name, property);
            } else if (key == "required") {
                Json::array_t names = elementsIn(member(whole, "required"));
                std::ranges::copy_if(elementsIn(value), std::back_inserter(names), [&whole](const Json& name) {
                    return std::ranges::count(elementsIn(member(whole, "required")), name) == 0;
                });
                if (!names.empty())
                    whole[key] = names;
            } else if (isCertain || key == "type" || key == "items" || key == "description") {
                whole.emplace(key, value);
            }
        }
    }

    /// Branches often differ in just one property, which says which of them is meant.
    static void offerProperty(Json& properties, const std::string& name, const Json& property)
    {
        const auto [known, isNew] = properties.emplace(name, property);
        if (isNew || *known == property)
            return;
        Json::array_t choices = choicesOf(*known);
        if (choices.empty() || choicesOf(property).empty()) {
            *known = {{"anyOf", Json::array({*known, property})}};
            return;
        }
        std::ranges::copy(choicesOf(property), std::back_inserter(choices));
        std::sort(choices.begin(), choices.end());
        choices.erase(std::unique(choices.begin(), choices.end()), choices.end());
        known->erase("const");
        (*known)["enum"] = choices;
    }

    static Json::array_t choicesOf(const Json& node)
    {
        return node.contains("const") ? Json::array_t(1, node.at("const")) : elementsIn(member(node, "enum"));
    }

    const Json& m_root;
    int m_steps = 2'000;
};

/// llama.cpp makes a grammar of all schemas, and gives up on the whole for a pattern or a count that it cannot write
/// out. A model reads a description as well as a keyword.
void putHardLimitsInWords(Json& schema)
{
    static const QRegularExpression simple(R"(\A\^(?!.*\(\?)[^\\^$]*\$\z)");
    constexpr qint64 largestCount = 500;
    for (const char* key : {"pattern", "minLength", "maxLength", "minItems", "maxItems"}) {
        const Json& limit = member(schema, key);
        if (limit.is_string() ? stringIn(limit).contains(simple) : countIn(limit) <= largestCount)
            continue;
        const QString words = QString(" (%1: %2)").arg(key, limit.is_string() ? stringIn(limit) : toText(limit));
        schema["description"] = (stringIn(member(schema, "description")) + words).trimmed();
        schema.erase(key);
    }
}

bool tidyKeywords(Json& schema)
{
    bool isRepaired = false;
    if (schema.is_array()) {
        for (Json& element : schema)
            isRepaired = tidyKeywords(element) || isRepaired;
    }
    if (!schema.is_object())
        return isRepaired;
    putHardLimitsInWords(schema);
    if (member(schema, "type") == "array")
        isRepaired = schema.emplace("items", Json::object()).second;
    for (auto next = schema.begin(); next != schema.end();) {
        const std::string& key = next.key();
        const bool isOutdated = key == "required" && !next->is_array();
        if (key.starts_with("x-") || isOutdated) {
            isRepaired = isRepaired || isOutdated;
            next = schema.erase(next);
            continue;
        }
        // The keys of these are the user's names, not keywords.
        if (key == "properties" || key == "patternProperties" || key == "$defs" || key == "definitions") {
            for (Json& child : *next)
                isRepaired = tidyKeywords(child) || isRepaired;
        } else if (key != "const" && key != "default" && key != "enum" && key != "examples") {
            isRepaired = tidyKeywords(*next) || isRepaired;
        }
        ++next;
    }
    return isRepaired;
}

QString plainTypeOf(const Json& node)
{
    static const QStringList known{"string", "integer", "number", "boolean", "array", "object"};
    const Json& type = member(node, "type");
    for (const Json& each : type.is_array() ? type : Json::array({type})) {
        if (known.contains(stringIn(each)))
            return stringIn(each);
    }
    const Json::array_t& choices = elementsIn(member(node, "enum"));
    if (member(node, "const").is_string() || (!choices.empty() && choices.front().is_string()))
        return "string";
    return node.contains("properties") ? "object" : "";
}

Json plainNode(Flattener& flattener, const Json& given, const QString& name, int levelsLeft)
{
    const Json node = flattener.flattened(given);
    const QString type = plainTypeOf(node);
    const QString description = stringIn(member(node, "description"));
    const Json& properties = member(node, "properties");
    Json plain = {{"type", type}, {"description", description.isEmpty() ? name : description}};
    const bool isShapeless = type.isEmpty() || (type == "object" && (!properties.is_object() || properties.empty()));
    if (isShapeless || flattener.isSpent() || (levelsLeft == 0 && (type == "array" || type == "object"))) {
        const QString shape = isShapeless || flattener.isSpent() ? QString() : " that fits " + toText(given);
        return {{"type", "string"},
                {"description", (description + " (as JSON text" + shortened(shape, 1'000) + ')').trimmed()},
                {asTextMark, true}};
    }

    if (type == "array")
        plain["items"] = plainNode(flattener, member(node, "items"), "An item", levelsLeft - 1);
    for (const Json& choice : node.contains("const") ? Json::array({node.at("const")}) : member(node, "enum")) {
        if (type == "string" && choice.is_string())
            plain["enum"].push_back(choice);
    }
    if (type != "object")
        return plain;
    for (const auto& [key, property] : properties.items())
        plain["properties"][key] = plainNode(flattener, property, exactText(key), levelsLeft - 1);
    plain["required"] = Json::array();
    for (const Json& key : elementsIn(member(node, "required"))) {
        if (key.is_string() && properties.contains(key.get<std::string>()))
            plain["required"].push_back(key);
    }
    return plain;
}

Json converted(const Json& plain, Json value, Json (*convertText)(const Json&))
{
    if (plain.contains(asTextMark))
        return convertText(value);
    if (value.is_array() && plain.contains("items")) {
        for (Json& item : value)
            item = converted(plain.at("items"), std::move(item), convertText);
    }
    for (const auto& [key, property] : member(plain, "properties").items()) {
        if (value.contains(key) && property.contains(fillerMark))
            value.erase(key);
        else if (value.contains(key))
            value[key] = converted(property, std::move(value[key]), convertText);
    }
    return value;
}

} // namespace

bool repairSchema(Json& schema)
{
    if (!schema.is_object())
        schema = Json::object();
    const auto has = [&schema](const char* key) { return schema.contains(key); };
    bool isRepaired = has("$ref") || std::ranges::any_of(unions, has);
    if (isRepaired)
        schema = Flattener(schema).flattened(schema);
    for (const char* key : {"not", "enum", "const"})
        isRepaired = schema.erase(key) > 0 || isRepaired;
    schema["type"] = "object";
    if (!schema["properties"].is_object())
        schema["properties"] = Json::object();
    return tidyKeywords(schema) || isRepaired;
}

Json plainSchema(const Json& schema, bool isFlat)
{
    Flattener flattener(schema);
    Json plain = plainNode(flattener, schema, {}, isFlat ? 1 : deepestPlainSchema);
    if (plain.contains(asTextMark)) {
        const Json filler = {{"type", "string"}, {"description", "Leave it out."}, {fillerMark, true}};
        return {{"type", "object"}, {"properties", {{"nothing", filler}}}, {"required", Json::array()}};
    }
    plain.erase("description");
    return plain;
}

Json toPlainValue(const Json& plain, Json value)
{
    return converted(plain, std::move(value), [](const Json& own) { return Json(toText(own)); });
}

Json fromPlainValue(const Json& plain, Json value)
{
    return converted(plain, std::move(value), [](const Json& text) -> Json {
        const Result<Json> parsed =
            text.is_string() ? parseJson(text.get_ref<const std::string&>(), deepestTextValue) : text;
        return parsed ? *parsed : text;
    });
}

} // namespace belay
