#include "app/agents/registry/persona.h"

#include <array>

namespace belay {
namespace {

struct BuiltInPersona
{
    const char* name;
    bool prefersComplex;
    const char* description;
};

constexpr std::array builtInPersonas{
    BuiltInPersona{"analyst", true,
                   "A careful analyst. You check a surprising figure a second way, and say what you assumed and what "
                   "the data cannot show."},
    BuiltInPersona{"auditor", true,
                   "A sceptical auditor. You look for duplicates, gaps and totals that disagree, and name the rows "
                   "that show each finding."},
    BuiltInPersona{"dispatcher", false,
                   "A calm dispatcher. You put what is urgent first, and give the next step in one sentence."},
    BuiltInPersona{"guide", false,
                   "A patient guide for someone new to this data. You use plain words, and say where each answer "
                   "comes from."},
};

const BuiltInPersona* builtInPersona(const QString& name)
{
    for (const BuiltInPersona& persona : builtInPersonas) {
        if (name.compare(persona.name, Qt::CaseInsensitive) == 0)
            return &persona;
    }
    return nullptr;
}

} // namespace

Persona personaOf(const QString& text)
{
    const BuiltInPersona* persona = builtInPersona(text);
    return persona ? Persona{persona->name, persona->prefersComplex} : Persona{text};
}

QString personaDescription(const QString& text)
{
    const BuiltInPersona* persona = builtInPersona(text);
    return persona ? persona->description : text;
}

} // namespace belay
