#pragma once

/// What browsers add to HTTP: forms, cookies and redirects.

#include "app/platform/http/message.h"
#include "models/base/timestamp.h"

namespace belay::http {

/// The fields of a form's body, or of a query.
using Form = std::map<QString, QString>;

constexpr auto formType = "application/x-www-form-urlencoded";

/// Reads no more than 32 fields.
Form parseForm(const QByteArray& encoded);
/// Leaves out the fields that are empty.
QByteArray encodeForm(const Form& form);
QString fieldOf(const Form& form, const QString& name);
Form queryOf(const Request& request);

/// Whether the request comes from something that would rather have a page than JSON.
bool wantsPage(const Request& request);

/// One that scripts cannot read, and that another site's page sends only by following a link.
struct Cookie
{
    QByteArray name;
    bool isSecure = false;

    [[nodiscard]] QString valueIn(const Request& request) const;
    /// An empty value removes it.
    void set(Response& response, const QString& value, Milliseconds lifetime) const;
};

/// Sends the browser on with a GET. `location` must already be percent-encoded.
Response redirectResponse(const QString& location);

} // namespace belay::http
