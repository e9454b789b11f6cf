#include "app/engine/rules/settings.h"

#include "models/base/text.h"

namespace belay::rules {

Result<Subject> handle(Draft& draft, const ChangeSettings& command)
{
    constexpr std::size_t mostEdits = 100;
    if (command.edits.empty() || command.edits.size() > mostEdits)
        return Error{ErrorCode::Invalid, "A change of the settings has from 1 to 100 edits."};
    // An address or an argument may hold a secret, and the audit is for good.
    const QStringList plainKeys{"edits", "hide", "show", "ignore", "trusted", "disabled", "buttons", "rows"};
    QStringList places;
    Json edits = Json::array();
    for (const SettingEdit& edit : command.edits) {
        places << edit.path.join('.');
        const bool isPlain = QStringList{"actions", "models"}.contains(edit.path.value(0))
            || plainKeys.contains(edit.path.value(edit.path.size() - 1));
        edits.push_back({{"path", places.back()},
                         {"removed", edit.value.is_null() && edit.secret.isEmpty()},
                         {"value", isPlain ? edit.value : Json()}});
    }
    draft.log(EventType::SettingsChanged, Severity::Attention, shortened(places.join(", "), 300)).details["edits"] =
        edits;
    return Subject(Json::object());
}

} // namespace belay::rules
