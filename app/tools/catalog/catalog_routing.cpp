/// The part of the Catalog that lets its caller decide when, and for how long, a source is used.

#include "app/tools/catalog/catalog.h"

namespace belay {

QString Catalog::sourceOf(const QString& action, const Json& params) const
{
    if (const Entry* service = serviceFor(action))
        return service->config.name;
    const Result<QString> name = sourceFor(action, params);
    return name ? *name : QString();
}

Catalog Catalog::through(const std::function<std::shared_ptr<Source>(const Entry&)>& wrap) const
{
    Catalog wrapped = *this;
    for (Entry& entry : wrapped.m_sources)
        entry.source = wrap(entry);
    return wrapped;
}

} // namespace belay
