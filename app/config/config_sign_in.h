#pragma once

#include "app/config/setting.h"
#include "app/config/sign_in_config.h"

#include <QUrl>

namespace belay {

QUrl readPublicUrl(const Setting& setting, const QProcessEnvironment& environment);
std::optional<SignInConfig> readSignIn(const Setting& setting, const QProcessEnvironment& environment);

} // namespace belay
