#include "core/sandbox/files/runtime.h"

#include "core/base/text.h"
#include "core/effects/environment.h"
#include "core/platform/followed_path.h"
#include "core/platform/program_search.h"
#include "core/sandbox/files/path_names.h"

#include <QDir>
#include <QRegularExpression>

namespace toolsluice::sandbox {

namespace {

bool isInterpreter(const QString& program) {
    static const QRegularExpression name(
        R"(\A(?:node|nodejs|bun|deno|tsx|ts-node|(?:python|pypy|ruby|perl|php)[\d.]*|uvx?|(?:ba|da|z)?sh)\z)");
    return fileNameOf(program).contains(name);
}

class RuntimeSearch {
public:
    RuntimeSearch(const platform::Launch& server, const QString& home,
                  std::function<bool(const QString&)> isWritable)
        : m_server(server), m_home(QFileInfo(home).canonicalFilePath()), m_isWritable(std::move(isWritable)) {
    }

    Runtime run() && {
        addProgram(m_server.program, ChosenBy::User);
        addScripts();
        return std::move(m_runtime);
    }

private:
    enum class ChosenBy { User, Server };

    /// A folder that holds all kinds of things is nobody's package.
    bool isShared(const QString& folder) const {
        return effects::isWithin(m_home, folder) || folder.count('/') < 2 || folder == QDir::tempPath();
    }

    void addEach(const QStringList& paths) {
        for (const QString& path : paths) {
            m_runtime.files.push_back({path});
        }
    }

    void addNamed(const QString& name) {
        if (const auto found = platform::findProgram(name, m_server.environment, m_server.folder)) {
            addProgram(found->path, ChosenBy::Server);
        }
    }

    /// A script's first line and a link that the server can write may name any program. Of what they name,
    /// only an interpreter is taken, and never with a package.
    void addProgram(const QString& path, ChosenBy chosenBy) {
        const auto followed = m_runtime.programs.contains(path) ? std::nullopt : platform::followPath(path);
        if (!followed) {
            return;
        }
        const bool hasWritableLink =
            std::ranges::any_of(followed->links, m_isWritable, &platform::SymbolicLink::path);
        const bool isSteered = chosenBy == ChosenBy::Server || hasWritableLink;
        if (isSteered && !isInterpreter(hasWritableLink ? followed->path : path) &&
            !m_isWritable(followed->path)) {
            return;
        }
        m_runtime.programs << path;
        for (const platform::SymbolicLink& link : followed->links) {
            addInstallation(link.path);
        }
        addInstallation(followed->path);
        if (const QString interpreter = interpreterOf(followed->path); !interpreter.isEmpty()) {
            addEach(isSteered ? QStringList() : packageOf(followed->path));
            addNamed(interpreter);
        }
        const QString name = fileNameOf(path);
        if (name == u"uv" || name == u"uvx") {
            addEach({m_home + "/.local/share/uv/python"});
            addNamed(parentOf(followed->path) + "/uv");
            addNamed("python3");
        } else if (name.startsWith(u"python")) {
            // Where `pip install --user` puts modules.
            addEach({m_home + "/.local/lib"});
        }
    }

    /// nvm, pyenv, conda and virtual environments all keep a program in PREFIX/bin or ROOT/shims.
    void addInstallation(const QString& program) {
        const QString folder = fileNameOf(parentOf(program));
        const QString prefix = parentOf(parentOf(program));
        if (isShared(prefix)) {
            return;
        }
        if (folder == u"shims") {
            addEach({prefix, m_home + "/.tool-versions"});
        } else if (folder == u"bin") {
            for (const char* part : {"bin", "lib", "lib64", "libexec", "include", "pyvenv.cfg"}) {
                addEach({prefix + '/' + part});
            }
            // Anywhere else, that folder may hold keys.
            addEach(QFileInfo::exists(prefix + "/conda-meta") ? QStringList{prefix + "/ssl"} : QStringList());
        }
    }

    static QString interpreterOf(const QString& program) {
        static const QRegularExpression firstLine(R"(\A#!\s*(?:\S*/env\s+(?:-\S+\s+|\S+=\S*\s+)*)?(\S+))");
        QFile file(program);
        return file.open(QIODevice::ReadOnly) ? firstLine.match(toQString(file.readLine(512))).captured(1)
                                              : QString();
    }

    /// The nearest folder with a manifest, and each node_modules that Node would search.
    QStringList packageOf(const QString& script) const {
        static const QStringList manifests{"package.json",     "pyproject.toml", "setup.py",
                                           "requirements.txt", "deno.json",      "Gemfile"};
        if (const qsizetype at = script.indexOf(u"/node_modules/"); at >= 0) {
            return {script.first(at) + "/node_modules"};
        }
        QStringList package;
        // By deleting its own manifest, the server would get the next one up.
        bool hasManifest = m_isWritable(script);
        for (QString folder = script; folder.size() > 1; folder = parentOf(folder)) {
            const auto isThere = [&](const QString& name) { return QFileInfo::exists(folder + '/' + name); };
            if (!hasManifest && !isShared(folder) && std::ranges::any_of(manifests, isThere)) {
                hasManifest = true;
                package << folder;
            } else if (isThere("node_modules")) {
                package << folder + "/node_modules";
            }
        }
        return package;
    }

    /// Any other file or folder on the command line is the user's, and must be listed.
    void addScripts() {
        static const QRegularExpression code(R"(\.(?:[cm]?[jt]s|py|rb|pl|php|sh|jar|dll)\z)");
        bool awaitsScript = isInterpreter(m_server.program);
        for (const QString& word : m_server.arguments) {
            if (word.isEmpty() || word.startsWith('-')) {
                continue;
            }
            const QFileInfo file(QDir(m_server.folder).absoluteFilePath(word));
            const bool isScript = std::exchange(awaitsScript, false) || word.contains(code);
            if (isScript && file.exists()) {
                // Node takes a package's folder for its script.
                const QString script = file.filePath() + (file.isDir() ? "/package.json" : "");
                m_runtime.files.push_back(QStringList{script} +
                                          packageOf(QFileInfo(script).canonicalFilePath()));
            }
        }
    }

    const platform::Launch& m_server;
    QString m_home;
    std::function<bool(const QString&)> m_isWritable;
    Runtime m_runtime;
};

} // namespace

Runtime runtimeOf(const platform::Launch& server, const QString& home,
                  const std::function<bool(const QString&)>& isWritable) {
    return RuntimeSearch(server, home, isWritable).run();
}

} // namespace toolsluice::sandbox
