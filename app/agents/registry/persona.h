#pragma once

#include <QString>

namespace belay {

/// Who an agent is asked to be.
struct Persona
{
    QString text; ///< A description, or the name of a built-in persona.
    bool prefersComplex = false;
};

/// The built-in persona of that name, or else one that `text` describes, which uses the fast model.
Persona personaOf(const QString& text);

/// What the model is told about a persona with this text.
QString personaDescription(const QString& text);

} // namespace belay
