#include "core/platform/autostart.h"

#include "core/platform/paths.h"
#include "core/platform/posix/login_file.h"

#include <QCoreApplication>
#include <QDir>

namespace toolsluice::platform {

namespace {

constexpr QLatin1String agentLabel("app.toolsluice.Toolsluice");

QByteArray launchAgent(const QStringList& arguments) {
    QString words;
    for (const QString& word :
         QStringList{QCoreApplication::applicationFilePath(), "--" + trayOption} + arguments) {
        words += "    <string>" + word.toHtmlEscaped() + "</string>\n";
    }
    return QString(R"(<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0">
<dict>
  <key>Label</key><string>%1</string>
  <key>AssociatedBundleIdentifiers</key><string>%1</string>
  <key>ProgramArguments</key>
  <array>
%2  </array>
  <key>RunAtLoad</key><true/>
  <key>LimitLoadToSessionType</key><string>Aqua</string>
  <key>ProcessType</key><string>Interactive</string>
</dict>
</plist>
)")
        .arg(agentLabel, words)
        .toUtf8();
}

} // namespace

QString autostartPath() {
    return homeFolder() + "/Library/LaunchAgents/" + agentLabel + ".plist";
}

bool startsAtLogin() {
    return QFileInfo::exists(autostartPath());
}

Result<> setStartsAtLogin(bool isWanted, const QStringList& arguments) {
    return isWanted ? writeLoginFile(autostartPath(), launchAgent(arguments))
                    : removeLoginFile(autostartPath());
}

} // namespace toolsluice::platform
