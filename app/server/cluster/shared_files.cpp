#include "app/server/cluster/shared_files.h"

#include "app/config/config_file.h"
#include "app/config/json_edit.h"
#include "app/sources/driver.h"
#include "app/tools/workspace/workspace.h"
#include "models/base/codec.h"
#include "models/base/digest.h"
#include "models/base/files.h"

#include <QDir>
#include <QSysInfo>

#include <sys/stat.h>

namespace belay {
namespace {

using FileStatus = struct stat;

FileStatus statusOfFile(const QString& path)
{
    FileStatus status{};
    stat(QFile::encodeName(path).constData(), &status);
    return status;
}

QString stampOfFile(const QString& path)
{
    const FileStatus status = statusOfFile(path);
    return path
        + QString(" %1 %2 %3.%4\n")
              .arg(status.st_ino)
              .arg(status.st_size)
              .arg(status.st_ctim.tv_sec)
              .arg(status.st_ctim.tv_nsec);
}

/// The same for two servers only if they have that very file, as containers of one machine may.
QString identityOfFile(const QString& path)
{
    const FileStatus status = statusOfFile(path);
    return QString::fromLatin1(QSysInfo::bootUniqueId()) + QString(" %1 %2\n").arg(status.st_dev).arg(status.st_ino);
}

QFileInfoList agentFilesIn(const QString& workspace)
{
    return QDir(workspace + "/agents").entryInfoList({"*.json"}, QDir::Files | QDir::CaseSensitive, QDir::Name);
}

/// Each change has a `path` of keys, and a `value` unless the key goes.
void collectChanges(const Json& before, const Json& after, const QStringList& path, Json& changes)
{
    for (const auto& old : before.items()) {
        if (!after.contains(old.key()))
            changes.push_back({{"path", encode(path + QStringList(QString::fromStdString(old.key())))}});
    }
    for (const auto& now : after.items()) {
        const QStringList place = path + QStringList(QString::fromStdString(now.key()));
        const auto old = before.find(now.key());
        if (old != before.end() && old->is_object() && now.value().is_object())
            collectChanges(*old, now.value(), place, changes);
        else if (old == before.end() || *old != now.value())
            changes.push_back({{"path", encode(place)}, {"value", now.value()}});
    }
}

} // namespace

SharedFiles::SharedFiles(QString workspace, const QProcessEnvironment& environment)
    : m_workspace(std::move(workspace)), m_environment(environment)
{
    refresh();
}

void SharedFiles::refresh()
{
    QString stamps = stampOfFile(configPath(m_workspace)) + stampOfFile(m_workspace + "/.belay/secrets");
    for (const QFileInfo& file : agentFilesIn(m_workspace))
        stamps += stampOfFile(file.filePath());
    if (std::exchange(m_stamps, stamps) != stamps)
        read();

    QStringList places = m_sourceUrls;
    std::ranges::transform(m_localSources, std::back_inserter(places), identityOfFile);
    places.sort();
    m_setup.places = m_areUsable ? digestOf(places.join('\n').toUtf8()) : "unusable";
}

void SharedFiles::read()
{
    const QString path = configPath(m_workspace);
    const Result<QByteArray> text = readConfigFile(path);
    const Result<Json> settings =
        text ? readSettings<Json>(path, *text, [](const Setting& root) { return root.json(); }) : text.error();
    m_content = {{"settings", settings && settings->is_object() ? *settings : Json::object()},
                 {"agents", Json::object()}};
    m_content["settings"].erase("store");
    for (const QFileInfo& file : agentFilesIn(m_workspace)) {
        const Result<QByteArray> agent = readConfigFile(file.filePath());
        m_content["agents"][file.fileName().toStdString()] = exactText(agent ? *agent : QByteArray());
    }
    m_setup.files = digestOf(toBytes(m_content));

    const Result<Config> config = text ? loadConfig(m_workspace, m_environment, *text) : text.error();
    m_areUsable = config.ok();
    m_sourceUrls.clear();
    m_localSources.clear();
    for (const SourceConfig& source : config ? config->sources : std::vector<SourceConfig>()) {
        m_sourceUrls << source.name + ' ' + driverFor(source.url).publicUrl(source.url);
        if (const QString file = driverFor(source.url).localFile(source.url); !file.isEmpty())
            m_localSources << file;
    }
}

QByteArray SharedFiles::editSince(const SharedFiles& before, const ServersKey& key) const
{
    Json changes = Json::array();
    collectChanges(before.m_content, m_content, {}, changes);
    return key.seal(toBytes({{"changes", changes}, {"result", m_setup.files}}), before.m_setup.files);
}

Result<> SharedFiles::apply(const QByteArray& edit, const ServersKey& key)
{
    const Result<QByteArray> text = key.unseal(edit, m_setup.files);
    const Result<Json> parsed = text ? parseJson(*text, 128) : text.error();
    if (!parsed)
        return parsed.error();
    for (const Json& change : member(*parsed, "changes")) {
        const Result<QStringList> path = decode<QStringList>(member(change, "path"));
        if (const Result<> applied = path ? applyOne(*path, change) : path.error(); !applied)
            return applied.error();
    }
    refresh();
    if (m_setup.files != stringIn(member(*parsed, "result")))
        return Error{ErrorCode::Conflict, "The files did not come out as the leader has them."};
    return Done{};
}

Result<> SharedFiles::applyOne(const QStringList& path, const Json& change) const
{
    const bool stays = change.contains("value");
    const QString name = path.value(1);
    if (path.size() > 1 && path.front() == "settings") {
        if (stays)
            return changeSettings(m_workspace, {{path.mid(1), member(change, "value")}});
        return removeSetting(m_workspace, path.mid(1));
    }
    if (name.contains('/') || !name.endsWith(".json"))
        return Error{ErrorCode::Invalid, "An edit names no agent's file."};

    QDir(m_workspace).mkdir("agents");
    const QString file = m_workspace + "/agents/" + name;
    if (stays)
        return replaceFile(file, stringIn(member(change, "value")).toUtf8());
    if (!QFile::remove(file))
        return Error{ErrorCode::Storage, QString("Cannot delete %1.").arg(file)};
    return Done{};
}

} // namespace belay
