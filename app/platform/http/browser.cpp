#include "app/platform/http/browser.h"

#include <QUrl>

namespace belay::http {
namespace {

constexpr int mostFormFields = 32;

QString formText(QByteArray encoded)
{
    return QUrl::fromPercentEncoding(encoded.replace('+', ' ')).replace("\r\n", "\n");
}

QByteArray fullNameOf(const Cookie& cookie)
{
    // A browser takes a cookie with this prefix from no other host, not even a sibling.
    return cookie.isSecure ? "__Host-" + cookie.name : cookie.name;
}

} // namespace

Form parseForm(const QByteArray& encoded)
{
    Form form;
    qsizetype start = 0;
    for (int count = 0; count < mostFormFields && start < encoded.size(); ++count) {
        const qsizetype separator = encoded.indexOf('&', start);
        const QByteArray field = encoded.mid(start, separator < 0 ? -1 : separator - start);
        if (const qsizetype equals = field.indexOf('='); equals > 0)
            form[formText(field.first(equals))] = formText(field.sliced(equals + 1));
        start += field.size() + 1;
    }
    return form;
}

QByteArray encodeForm(const Form& form)
{
    QByteArrayList fields;
    for (const auto& [name, value] : form) {
        if (!value.isEmpty())
            fields << QUrl::toPercentEncoding(name) + '=' + QUrl::toPercentEncoding(value);
    }
    return fields.join('&');
}

QString fieldOf(const Form& form, const QString& name)
{
    const auto found = form.find(name);
    return found == form.end() ? QString() : found->second;
}

Form queryOf(const Request& request)
{
    const qsizetype mark = request.target.indexOf('?');
    return mark < 0 ? Form() : parseForm(request.target.sliced(mark + 1));
}

bool wantsPage(const Request& request)
{
    return request.header("accept").contains("text/html");
}

QString Cookie::valueIn(const Request& request) const
{
    const QByteArray start = fullNameOf(*this) + '=';
    for (const QByteArray& pair : request.header("cookie").split(';')) {
        if (pair.trimmed().startsWith(start))
            return QUrl::fromPercentEncoding(pair.trimmed().sliced(start.size()));
    }
    return {};
}

void Cookie::set(Response& response, const QString& value, Milliseconds lifetime) const
{
    const qint64 seconds = value.isEmpty() ? 0 : std::chrono::ceil<std::chrono::seconds>(lifetime).count();
    response.headers.emplace_back("Set-Cookie",
                                  fullNameOf(*this) + '=' + QUrl::toPercentEncoding(value)
                                      + "; Max-Age=" + QByteArray::number(seconds) + "; Path=/; HttpOnly; SameSite=Lax"
                                      + (isSecure ? "; Secure" : ""));
}

Response redirectResponse(const QString& location)
{
    return {.status = 303, .headers = {{"Location", location.toLatin1()}}};
}

} // namespace belay::http
