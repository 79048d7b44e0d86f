#include "core/clients/hooks/hook_command.h"

#include "core/clients/hooks/hook_dialects.h"
#include "core/effects/commands/command_line.h"
#include "core/json/json.h"

#include <QFile>

namespace toolsluice::clients {

namespace {

constexpr QLatin1String hookFailureStart("The Toolsluice hook could not run");
/// Follows status 2, with which the program has given the cause itself. Some clients run the call if stderr
/// is empty, so the line never relies on that.
constexpr QLatin1String hookRefusalText("This call is blocked.");

/// Other words would make every installed hook outdated, and Codex would ask for trust again.
QString hookFailureText(const HookSite& site) {
    return QString("%1, so this call is blocked. Tell the user: if Toolsluice was removed, they must delete "
                   "%2 %3 and restart %4.")
        .arg(hookFailureStart, site.isPlugin() ? "the file" : "its hook from", site.path(),
             site.client->name);
}

QStringList hookWords(const Setting& setting, const HookSite& site) {
    return QStringList{setting.program, "hook", site.client->id} + setting.home.clientArguments();
}

/// Some clients fill in $NAME anywhere in their settings, so no name may follow a dollar sign.
QString hookWord(const QString& word) {
    return effects::quotedWord(word).replace('$', "$''");
}

/// For a client that passes on only the reason in a denial, so what the program said on stderr goes in there.
/// Nothing that a failed run printed may come first, since broken JSON lets the call run.
QString scriptThatDenies(const QString& command, const HookShape& shape, const QString& failureText) {
    const auto wordInJson = [](const QString& text) {
        return hookWord(toQString(compactJson(Json(text))).sliced(1).chopped(1));
    };
    const QString format = toQString(compactJson(shape.denial("%s")));
    const QString reasons = QString(R"( "${why:+$why }$end")").repeated(format.count("%s"));
    return QString(R"(exec 3>&1; why=$({ out=$(%1) && printf %s "$out" >&3; } 2>&1) && exit 0; )"
                   R"([ $? = 2 ] && end=%2 || end=%3; )"
                   R"(why=$(printf %s "$why" | tr '\000-\037"\\' '[ *]'); printf %4%5)")
        .arg(command, wordInJson(hookRefusalText), wordInJson(failureText), hookWord(format), reasons);
}

QString hookScript(const QString& command, const HookSite& site) {
    const HookShape& shape = shapeOf(site.form().dialect);
    if (!shape.showsStderr) {
        return scriptThatDenies(command, shape, hookFailureText(site));
    }
    return QString(R"(%1 || { [ $? = 2 ] && echo %2 >&2 || printf '%s\n' %3 >&2; exit 2; })")
        .arg(command, hookWord(hookRefusalText), hookWord(hookFailureText(site)));
}

/// PowerShell also takes typographic quotes for quotes.
QString powerShellWord(QString word) {
    static const QRegularExpression quote("(['‘’‚‛])");
    const bool hasDollar = word.contains('$');
    const QString quoted = '\'' + word.replace(quote, R"(\1\1)").replace('$', "$'+'") + '\'';
    return hasDollar ? '(' + quoted + ')' : quoted;
}

/// PowerShell turns every failure into status 1, at which most clients run the call. Cursor pipes the input
/// into the line, so that must start with the program. A trap holds for the whole line, wherever it stands.
QString powerShellLine(QStringList words, const HookSite& site) {
    std::ranges::transform(words, words.begin(), powerShellWord);
    // A locked-down PowerShell may not call [Console].
    return QString("& %1; if ($?) { exit 0 }; throw; trap { $hookSays = if ($LASTEXITCODE -eq 2) { %2 } else "
                   "{ %3 }; "
                   "try { [Console]::Error.WriteLine($hookSays) } catch { Write-Error $hookSays -EA Continue "
                   "}; exit 2 }")
        .arg(words.join(' '), powerShellWord(hookRefusalText), powerShellWord(hookFailureText(site)));
}

} // namespace

QString hookShellLine(const Setting& setting, const HookSite& site) {
    QStringList words = hookWords(setting, site);
    if (site.form().isForPowerShell) {
        return powerShellLine(words, site);
    }
    std::ranges::transform(words, words.begin(), hookWord);
    // Cursor, which runs Claude Code's hooks too, appends the input to the line as a here-document.
    return '(' + hookScript(words.join(' '), site) + ')';
}

bool runsOurHook(const QString& text, const Client& client) {
    const QRegularExpression byHand(R"((?<![\w.-])toolsluice(?:\.exe)?\\?["']?\s+hook\s+)" + client.id +
                                    R"((?![\w-]))");
    return text.contains(hookFailureStart) || text.contains(byHand);
}

QByteArray hookPlugin(const Setting& setting, const HookSite& site) {
    QFile file(":/clients/opencode-plugin.js");
    QByteArray plugin = file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    return plugin.replace("{/* SETTINGS */}", prettyJson({{"command", hookWords(setting, site)},
                                                          {"explanation", hookFailureText(site)}}));
}

bool isOurPlugin(const QByteArray& content) {
    return content.contains("// Written by Toolsluice,") || content.contains(hookFailureStart.data());
}

} // namespace toolsluice::clients
