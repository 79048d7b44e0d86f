#include "core/clients/entry_variables.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/clients/config_file.h"
#include "core/clients/entry.h"

#include <QRegularExpression>

namespace toolsluice::clients {

namespace {

QStringList namesInEnvironmentFile(QString path, const QString& project) {
    static const QRegularExpression assignment(R"(^[ \t]*(?:export[ \t]+)?([A-Za-z_]\w*)[ \t]*=)",
                                               QRegularExpression::MultilineOption);
    constexpr qint64 maxSize = qint64(1) << 20;
    path.replace("${workspaceFolder}", project).replace("${userHome}", "~");
    const QString text = readFile(store::absolutePath(path, project), maxSize)
                             .and_then([](const QByteArray& bytes) { return decodeTextFile(bytes); })
                             .value_or(QString());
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

QStringList entryVariablesOf(const store::Config& config, const QString& server, const QString& project) {
    const store::Server* stored = config.findServer(server);
    QStringList names = stored != nullptr ? namesSetBy(stored->source) : QStringList();
    for (const QString& path : stored != nullptr ? config.settings.protectedFiles : QStringList()) {
        const Result<Document> document = readDocument(path);
        for (const Entry& entry : document ? readEntries(*document, otherClient()) : std::vector<Entry>()) {
            if (!entry.wrapping || entry.wrapping->server != server || !entry.source) {
                continue;
            }
            names << namesSetBy(*entry.source) << entry.addedVariables;
            if (entry.usesEnvironmentFile) {
                names << namesInEnvironmentFile(entry.addedVariables.value(0), project);
            }
        }
    }
    names.removeDuplicates();
    return names;
}

} // namespace toolsluice::clients
