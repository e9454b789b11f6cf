#include "models/client/connection.h"

namespace belay {

CommandId Connection::newCommandId()
{
    return {randomText(24)};
}

} // namespace belay
