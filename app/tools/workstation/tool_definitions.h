#pragma once

/// The workstation's tools, as models see them. models/protocol/tool_arguments.h says how to read these.

#include "app/config/parameters.h"
#include "app/tools/workstation/tool_specs.h"
#include "models/protocol/tool_arguments.h"

#include <limits>

namespace belay::arguments {

inline Argument fileArgument(QString& path)
{
    return {"path", path, Need::Required, "The file's path, relative to your folder."};
}

inline Argument withinArgument(QString& path)
{
    return {"path", path, Need::Optional, "A path relative to your folder. Leave it out for the folder itself."};
}

inline Argument startArgument(qint64& line)
{
    const auto read = [&line](const JsonReader& value) {
        line = wholeNumberIn(value.json()).value_or(0);
        if (line < 1 || line > std::numeric_limits<int>::max())
            value.expected("a whole number from 1");
    };
    return {"start", Need::Optional, typeSchema("integer", "The first line to return, counted from 1."), read};
}

/// It goes on the card, and is nothing to the tool.
inline Argument reasonArgument()
{
    return {"reason", Need::Optional, typeSchema("string", "Why, in a sentence, for the operator.")};
}

struct ListFilesTool
{
    static constexpr auto name = listFilesTool;
    static constexpr auto description = "Lists the files and folders in one folder.";
    QString path;
    qint64 start = 1;

    ArgumentList arguments() { return {withinArgument(path), startArgument(start)}; }
};

struct SearchFilesTool
{
    static constexpr auto name = searchFilesTool;
    static constexpr auto description = "Finds the lines that hold a text, ignoring case, in all files under a path.";
    QString text;
    QString path;
    QString names;
    qint64 start = 1;

    ArgumentList arguments()
    {
        return {{"text", text, Need::Required, "Plain text within one line, not a pattern."},
                withinArgument(path),
                {"names", names, Need::Optional, "Only files whose names fit this wildcard, such as *.cpp."},
                startArgument(start)};
    }
};

struct ReadFileTool
{
    static constexpr auto name = readFileTool;
    static constexpr auto description =
        "Reads part of a text file. Each line comes after its number and a tab, which are not in the "
        "file.";
    QString path;
    qint64 start = 1;

    ArgumentList arguments() { return {fileArgument(path), startArgument(start)}; }
};

struct WriteFileTool
{
    static constexpr auto name = writeFileTool;
    static constexpr auto description =
        "Proposes to create a text file or replace all of it. The operator sees a diff, and the call "
        "returns after the decision.";
    QString path;
    QByteArray text;

    ArgumentList arguments()
    {
        return {fileArgument(path), {"text", text, "The whole new content."}, reasonArgument()};
    }
};

struct EditFileTool
{
    static constexpr auto name = editFileTool;
    static constexpr auto description =
        "Proposes to replace one passage of a text file. The operator sees a diff, and the call returns "
        "after the decision. Make one call for a file in a turn, since its change makes the others stale.";
    QString path;
    QByteArray oldText;
    QByteArray newText;

    ArgumentList arguments()
    {
        return {fileArgument(path),
                {"old_text", oldText, "Exactly as it is in the file, where it must occur once."},
                {"new_text", newText, "What takes its place."},
                reasonArgument()};
    }
};

struct DeleteFileTool
{
    static constexpr auto name = deleteFileTool;
    static constexpr auto description = "Proposes to delete a text file. The call returns after the decision.";
    QString path;

    ArgumentList arguments() { return {fileArgument(path), reasonArgument()}; }
};

struct RunShellTool
{
    static constexpr auto name = runShellTool;
    static constexpr auto description =
        "Proposes to run a command with sh in your folder. If the operator approves, it returns the "
        "exit status and the output. The command gets no input and has a time limit, and whatever it "
        "leaves running is ended.";
    QString command;

    ArgumentList arguments() { return {{"command", command, Need::Required, "The command line."}, reasonArgument()}; }
};

} // namespace belay::arguments
