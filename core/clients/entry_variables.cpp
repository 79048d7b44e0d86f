#include "core/clients/entry_variables.h"

#include "core/base/files.h"
#include "core/clients/config_file.h"
#include "core/clients/entry.h"

#include <QRegularExpression>

namespace toolsluice::clients {

namespace {

QStringList namesInEnvironmentFile(const QString& path) {
    static const QRegularExpression assignment(R"(^[ \t]*(?:export[ \t]+)?([A-Za-z_]\w*)[ \t]*=)",
                                               QRegularExpression::MultilineOption);
    constexpr qint64 maxSize = qint64(1) << 20;
    const QString text = readTextFile(path, maxSize).value_or(QString());
    QStringList names;
    for (const QRegularExpressionMatch& match : assignment.globalMatch(text)) {
        names << match.captured(1);
    }
    return names;
}

QStringList namesSetBy(const mcp::ServerSource& source) {
    const auto* command = std::get_if<mcp::CommandSource>(&source);
    return command != nullptr ? command->environment.keys() : QStringList();
}

} // namespace

EntryVariables entryVariablesOf(const store::Config& config, const QString& server, const QString& project) {
    const store::Server* stored = config.findServer(server);
    QStringList names = stored != nullptr ? namesSetBy(stored->source) : QStringList();
    QStringList files;
    for (const QString& path : stored != nullptr ? config.settings.protectedFiles : QStringList()) {
        const Result<Document> document = readDocument(path);
        for (const Entry& entry : document ? readEntries(*document, otherClient()) : std::vector<Entry>()) {
            if (!entry.wrapping || entry.wrapping->server != server || !entry.source) {
                continue;
            }
            names << namesSetBy(*entry.source) << entry.addedVariables;
            if (entry.usesEnvironmentFile) {
                QString file = entry.addedVariables.value(0);
                files << store::absolutePath(
                    file.replace("${workspaceFolder}", project).replace("${userHome}", "~"), project);
                names << namesInEnvironmentFile(files.last());
            }
        }
    }
    // Only those that we were given count, so an edit of the entry restarts nothing.
    names.removeIf([](const QString& name) { return !qEnvironmentVariableIsSet(qPrintable(name)); });
    names.sort();
    names.removeDuplicates();
    return {names, files};
}

} // namespace toolsluice::clients
