#include "core/clients/variables.h"

#include "core/clients/entry.h"
#include "core/platform/paths.h"

#include <QDir>
#include <QRegularExpression>

namespace toolsluice::clients {

namespace {

enum class Environment { Used, Withheld };

class Expander {
public:
    Expander(const ConfigFile& file, QString projectFolder, const QProcessEnvironment& environment,
             Environment use)
        : m_variables(file.client->variables), m_projectFolder(std::move(projectFolder)),
          m_pluginFolder(file.pluginFolder), m_environment(environment), m_use(use) {}

    bool isComplete() const { return m_isComplete; }

    void expand(QString& text) {
        static const QRegularExpression braces(R"(\$\{([^}]*)\})");
        static const QRegularExpression bracesOrBare(R"(\$(?|\{([^}]*)\}|([A-Za-z_]\w*|\()))");
        static const QRegularExpression curly(R"(\{((?:env|file):[^}]*)\})");
        if (m_variables == Variables::None) {
            return;
        }
        const QString written = std::exchange(text, {});
        qsizetype copied = 0;
        for (const auto& match : (m_variables == Variables::Shell   ? bracesOrBare
                                  : m_variables == Variables::Curly ? curly
                                                                    : braces)
                                     .globalMatch(written)) {
            const std::optional<QString> value = valueOf(match.captured(1));
            m_isComplete = m_isComplete && value;
            text += written.mid(copied, match.capturedStart() - copied) + value.value_or(match.captured());
            copied = match.capturedEnd();
        }
        text += written.mid(copied);
    }

    void expandTilde(QString& path) const {
        if (path == u"~" || QDir::fromNativeSeparators(path).startsWith(u"~/")) {
            path.replace(0, 1, platform::homeFolderOf(m_environment));
        }
    }

    template <typename Texts>
    void expandAll(Texts& texts) {
        for (QString& text : texts) {
            expand(text);
        }
    }

private:
    std::optional<QString> valueOf(const QString& reference) const {
        if (!m_pluginFolder.isEmpty() &&
            (reference.endsWith(u"PLUGIN_ROOT") || reference == u"extensionPath")) {
            return m_pluginFolder;
        }
        if (m_variables == Variables::Editor) {
            const QHash<QString, QString> known{
                {"userHome", platform::homeFolderOf(m_environment)},
                {"workspaceFolder", m_projectFolder},
                {"workspaceFolderBasename", QFileInfo(m_projectFolder).fileName()},
                {"pathSeparator", QDir::separator()},
                {"/", QDir::separator()}};
            if (!known.value(reference).isEmpty()) {
                return known[reference];
            }
        }
        const QString variable = reference.startsWith("env:") ? reference.mid(4) : reference;
        if (const QString name = variable.section(":-", 0, 0); m_environment.contains(name)) {
            return m_use == Environment::Withheld ? std::nullopt : std::optional(m_environment.value(name));
        }
        return variable.contains(":-") ? std::optional(variable.section(":-", 1)) : std::nullopt;
    }

    Variables m_variables;
    QString m_projectFolder;
    QString m_pluginFolder;
    const QProcessEnvironment& m_environment;
    Environment m_use;
    bool m_isComplete = true;
};

ResolvedSource filledIn(const Entry& entry, const ConfigFile& file, const QProcessEnvironment& environment,
                        Environment use) {
    const QString project = entry.projectFolder.isEmpty() ? file.projectFolder : entry.projectFolder;
    Expander expander(file, project, environment, use);
    mcp::ServerSource source = entry.source.value();
    bool hasVariables = true;
    QString addedVariables;
    if (auto* command = std::get_if<mcp::CommandSource>(&source)) {
        expander.expand(command->program);
        expander.expandAll(command->arguments);
        expander.expandAll(command->environment);
        expander.expand(command->folder);
        expander.expandTilde(command->program);
        expander.expandTilde(command->folder);
        if (file.client->expandsTildeInArguments) {
            std::ranges::for_each(command->arguments, [&](QString& word) { expander.expandTilde(word); });
        }
        if (!project.isEmpty()) {
            command->folder = QDir::cleanPath(QDir(project).absoluteFilePath(command->folder));
        }
        addedVariables = (entry.usesEnvironmentFile ? project : QString()) + entry.addedVariables.join('\n');
    } else if (auto* remote = std::get_if<mcp::UrlSource>(&source)) {
        QString url = entry.writtenUrl;
        expander.expand(url);
        remote->url = urlOrPlaceholder(url);
        expander.expandAll(remote->headers);
        hasVariables =
            std::ranges::none_of(remote->headersFromEnvironment.values(), [&](const QString& variable) {
                return use == Environment::Withheld || environment.value(variable.section(' ', -1)).isEmpty();
            });
    }
    return {source, expander.isComplete() && !entry.usesEnvironmentFile && hasVariables, addedVariables,
            source};
}

} // namespace

ResolvedSource resolveSource(const Entry& entry, const ConfigFile& file, const Places& places) {
    ResolvedSource whole = filledIn(entry, file, places.environment, Environment::Used);
    if (entry.writtenUrl.isEmpty() || file.projectFolder.isEmpty() || places.added.contains(file.path) ||
        places.added.contains(file.projectFolder)) {
        return whole;
    }
    ResolvedSource guarded = filledIn(entry, file, places.environment, Environment::Withheld);
    guarded.compared = whole.source;
    return guarded;
}

} // namespace toolsluice::clients
