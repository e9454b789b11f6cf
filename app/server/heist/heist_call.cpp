#include "app/server/heist/heist_call.h"

#include "app/server/rest/routes.h"
#include "models/client/replies.h"

namespace belay::heist {
namespace {

/// This API has no pages, so one reply holds all the text that a route lists.
constexpr qsizetype maxListedText = 16 * maxInputBytes;

Json fault(const QStringList& place, const QString& message, const char* type)
{
    return {{"loc", encode(QStringList{"body"} + place)}, {"msg", message}, {"type", type}};
}

void noteMisfit(const Json& value, const Json& schema, const QStringList& place, Json& faults)
{
    const QString type = stringIn(schema["type"]);
    if (type == "string" && !value.is_string()) {
        faults.push_back(fault(place, "Input should be a valid string", "string_type"));
    } else if (type == "integer" && (!value.is_number_integer() || !decode<int>(value))) {
        faults.push_back(fault(place, "Input should be a valid integer", "int_type"));
    } else if (type == "boolean" && !value.is_boolean()) {
        faults.push_back(fault(place, "Input should be a valid boolean", "bool_type"));
    } else if (type == "array" && !value.is_array()) {
        faults.push_back(fault(place, "Input should be a valid list", "list_type"));
    } else if (type == "object" && !value.is_object()) {
        faults.push_back(fault(place, "Input should be a valid dictionary", "dict_type"));
    } else if (type == "array") {
        const std::size_t before = faults.size();
        for (auto item = value.begin(); item != value.end() && faults.size() == before; ++item)
            noteMisfit(*item, schema["items"], place, faults);
    } else if (type == "object") {
        for (const auto& property : member(schema, "properties").items()) {
            if (const Json& given = member(value, property.key().c_str()); !given.is_null())
                noteMisfit(given, property.value(), place + QStringList{QString::fromStdString(property.key())},
                           faults);
        }
    }
}

Json faultsOf(const Route& route, const Result<Json>& body)
{
    Json faults = Json::array();
    if (!body) {
        faults.push_back(fault({}, body.error().message, "json_invalid"));
        return faults;
    }
    if (!body->is_object()) {
        faults.push_back(fault({}, "Input should be a valid dictionary", "dict_type"));
        return faults;
    }
    for (const RouteParameter& parameter : route.parameters) {
        const Json& value = member(*body, parameter.name);
        if (parameter.required && !body->contains(parameter.name))
            faults.push_back(fault({parameter.name}, "Field required", "missing"));
        else if (parameter.required || !value.is_null())
            noteMisfit(value, route.schemaOfArgument(parameter.name), {parameter.name}, faults);
    }
    return faults;
}

class MessageWalker : public QObject
{
public:
    MessageWalker(RestCall& call, MessageWalk walk) : QObject(&call), m_call(call), m_walk(std::move(walk)) { }

    void readPage()
    {
        m_call.connection->query(m_walk.query, this, then<Page<Message>>(m_call, [this](const Page<Message>& page) {
                                     m_page = page;
                                     visitFrom(0);
                                 }));
    }

private:
    void visitFrom(std::size_t index)
    {
        for (; index < m_page.items.size(); ++index) {
            Message& message = m_page.items[index];
            const bool needsText = m_walk.needsText(message);
            m_listedText += needsText ? message.length : 0;
            if (m_listedText > maxListedText) {
                return m_call.reply(422,
                                    {{"detail",
                                      "The reply would hold more than the limit of 64 MiB of text. "
                                      "Read it in pages, from /sessions/ID/messages."}});
            }
            if (needsText && message.text.size() < message.length)
                return visitWhole(index);
            m_walk.visit(message);
        }
        m_walk.query.after = m_page.next;
        if (m_page.next)
            return readPage();
        m_walk.done();
    }

    void visitWhole(std::size_t index)
    {
        readWholeMessage(*m_call.connection, m_page.items[index], this,
                         then<QString>(m_call, [this, index](const QString& text) {
                             m_page.items[index].text = text;
                             m_walk.visit(m_page.items[index]);
                             visitFrom(index + 1);
                         }));
    }

    RestCall& m_call;
    MessageWalk m_walk;
    Page<Message> m_page;
    qint64 m_listedText = 0;
};

} // namespace

Caller loopbackCaller()
{
    return {.actor = {"loopback caller", Role::Operator}, .channel = channel};
}

std::optional<Json> readBody(RestCall& call)
{
    Result<Json> body = call.body.trimmed().isEmpty() ? Json::object() : parseJson(call.body);
    const Json faults = faultsOf(*call.route, body);
    if (faults.empty())
        return std::make_optional<Json>(*std::move(body));
    call.reply(422, {{"detail", faults}});
    return std::nullopt;
}

void refuse(RestCall& call, const QString& reason)
{
    call.reply(200, {{"success", false}, {"error", reason}});
}

void fail(RestCall& call, const Error& error)
{
    if (const int status = statusFor(error.code); status >= 500)
        return call.reply(status, {{"detail", error.message}});
    refuse(call, error.message);
}

void findSession(RestCall& call, std::function<void(const Session&)> found, std::function<void()> missing)
{
    const GetSession query{{stringIn(member(call.arguments, "id"))}};
    call.connection->query(
        query, &call, [&call, found = std::move(found), missing = std::move(missing)](const Result<Session>& session) {
            if (session && call.caller.sees(*session))
                return found(*session);
            if (!session && session.error().code != ErrorCode::NotFound)
                return fail(call, session.error());
            return missing ? missing() : refuse(call, notFound);
        });
}

void walkMessages(RestCall& call, MessageWalk walk)
{
    walk.query.limit = maxPageSize;
    (new MessageWalker(call, std::move(walk)))->readPage();
}

Json textOrNull(const QString& text)
{
    return text.isEmpty() ? Json() : Json(text);
}

Json isCorrect(const QString& mole, const QString& suspect)
{
    return mole.isEmpty() ? Json() : Json(mole == suspect);
}

QString verdict(DrillOutcome outcome, const QString& mole, const QString& suspect)
{
    if (outcome == DrillOutcome::Success)
        return QString("Correct: %1 was the mole.").arg(mole);
    if (outcome == DrillOutcome::Failure)
        return QString("Wrong: %1 is innocent, and %2 was the mole.").arg(suspect, mole);
    return QString("Busted: nobody was suspected, and %1 was the mole.").arg(mole);
}

} // namespace belay::heist
