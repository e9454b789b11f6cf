#include "app/platform/logging/guarded.h"

#include "app/platform/logging/log.h"

#include <cstdlib>
#include <memory>
#include <typeinfo>

#include <cxxabi.h>

namespace belay {

Error reportException(const QString& place)
{
    const std::type_info* type = abi::__cxa_current_exception_type();
    const std::unique_ptr<char, void (*)(void*)> name(
        type ? abi::__cxa_demangle(type->name(), nullptr, nullptr, nullptr) : nullptr, std::free);
    const QString message = QString("Belay failed in %1, with the exception %2. This is a fault in Belay.")
                                .arg(place, QString::fromLatin1(name ? name.get() : "of an unknown type"));
    qCCritical(lcFault).noquote() << message;
    return {ErrorCode::Internal, message};
}

} // namespace belay
