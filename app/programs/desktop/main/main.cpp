#include "app/platform/process/leave.h"
#include "app/programs/desktop/desktop.h"
#include "app/server/access/hide_links.h"
#include "views/theme/theme.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QLibraryInfo>
#include <QStandardPaths>
#include <QTranslator>

#include <cstdio>

namespace {

struct Options
{
    Q_DECLARE_TR_FUNCTIONS(Options)

public:
    QString workspace;
    std::optional<QString> link;
    std::optional<int> exitStatus; ///< Set when there is no window to open.
};

Options say(std::FILE* stream, const QString& text, int exitStatus)
{
    std::fprintf(stream, "%s\n", qUtf8Printable(text.trimmed()));
    return {.exitStatus = exitStatus};
}

/// With an application of its own, since help must not need a display.
Options readOptions(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    const QCommandLineOption workspace({"w", "workspace"}, Options::tr("Open the workspace in <DIR>."), "DIR");
    const QCommandLineOption attach(
        "attach", Options::tr("Attach to the server at <LINK>, as \"belay serve\" prints it."), "LINK");
    const QCommandLineOption help({"h", "help"}, Options::tr("Show this help."));
    const QCommandLineOption version("version", Options::tr("Show the version."));
    QCommandLineParser parser;
    parser.setApplicationDescription(
        Options::tr("Belay's console: ask agents, see the rows that they want to change, and decide."));
    parser.addOptions({workspace, attach, help, version});

    const auto refuse = [&](const QString& why) {
        return say(stderr, why + Options::tr(" See belay-desktop --help."), 2);
    };
    if (!parser.parse(QCoreApplication::arguments()))
        return refuse(parser.errorText());
    if (parser.isSet(help))
        return say(stdout, parser.helpText(), 0);
    if (parser.isSet(version))
        return say(stdout, "belay-desktop " BELAY_VERSION, 0);
    if (!parser.positionalArguments().isEmpty())
        return refuse(Options::tr("Give a folder with -w, or a link with --attach."));
    if (parser.isSet(workspace) && parser.isSet(attach))
        return refuse(Options::tr("Give either -w or --attach, not both."));
    return {parser.value(workspace), parser.isSet(attach) ? std::optional(parser.value(attach)) : std::nullopt};
}

/// Belay's strings and Qt's own, in the system's language where there is a catalogue for it.
void installTranslations()
{
    const auto install = [](const QString& catalogue, const QString& folder) {
        auto* translator = new QTranslator(QCoreApplication::instance());
        if (translator->load(QLocale(), catalogue, "_", folder))
            QCoreApplication::installTranslator(translator);
    };
    install("qtbase", QLibraryInfo::path(QLibraryInfo::TranslationsPath));
    install("belay",
            QStandardPaths::locate(QStandardPaths::GenericDataLocation, "belay/translations",
                                   QStandardPaths::LocateDirectory));
}

int runProgram(int argc, char** argv)
{
    const Options options = readOptions(argc, argv);
    belay::hideLinks(argc, argv);
    if (options.exitStatus)
        return *options.exitStatus;

    const QApplication application(argc, argv);
    QApplication::setOrganizationName("belay");
    QApplication::setApplicationName("belay-desktop");
    QApplication::setDesktopFileName("org.belay.Belay");
    installTranslations();
    belay::installTheme();

    belay::Desktop desktop(options.workspace);
    if (!options.link)
        desktop.start();
    else if (const belay::Result<> attached = desktop.attach(*options.link); !attached)
        desktop.window().showFailure(attached.error());
    desktop.window().show();
    return QApplication::exec();
}

} // namespace

int main(int argc, char** argv)
{
    belay::leaveProcess(runProgram(argc, argv));
}
