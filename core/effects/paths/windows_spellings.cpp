#include "core/effects/paths/windows_spellings.h"

#include <QRegularExpression>

namespace toolsluice::effects {

namespace {

QRegularExpression inAnyCase(const char* pattern) {
    return QRegularExpression(pattern, QRegularExpression::CaseInsensitiveOption);
}

/// A server may fill the variable in, or take it for a folder's name.
void readVariables(const QString& path, Readings& readings) {
    static const QRegularExpression home = inAnyCase(
        R"(\A(?:%HOMEDRIVE%%HOMEPATH%|(?:%|\$\{?(?:env:)?)(USERPROFILE|HOME|APPDATA|LOCALAPPDATA)[%}]?)(?=/|\z))");
    // Two hexadecimal digits are more likely a URL's escape.
    static const QRegularExpression any =
        inAnyCase(R"(\A%[^%/]++%|%(?![0-9a-f]{2})[a-z_][^%/ ]*+%|\$\{?env:)");
    const QRegularExpressionMatch known = home.match(path);
    const QString name = known.captured(1).toUpper();
    const QString rest = path.sliced(known.capturedLength());
    if (known.hasMatch()) {
        const char* below = name == u"APPDATA"        ? "/AppData/Roaming"
                            : name == u"LOCALAPPDATA" ? "/AppData/Local"
                                                      : "";
        readings.paths.prepend('~' + QString(below) + rest);
    }
    if (rest.contains(any) || name.endsWith(u"APPDATA")) {
        readings.unclear = "it holds a variable";
    }
}

void readShare(const QString& path, Readings& readings) {
    static const QRegularExpression wholeDrive = inAnyCase(R"(\A\\\\[^\\]*+\\([a-z]|admin)\$[. ]*+(?=/|\z))");
    static const QRegularExpression wsl = inAnyCase(R"(\A\\\\wsl(?:\$|\.localhost)\\[^/]*+)");
    static const QRegularExpression loopback = inAnyCase(
        R"(\A\\\\(?:(?:[^\\]*\.)?localhost|127\.[\d.]*+|\d++|0[x\d][\w.]*+|[\w-]*+\.ipv6-literal\.net|\[?[\da-f]*+:[\da-f]*+:[\da-f:.]*+\]?)\.?(?:@[^\\]*+)?\\[^/])");
    readings.paths << path;
    // The computer may be this one.
    if (const QRegularExpressionMatch drive = wholeDrive.match(path); drive.hasMatch()) {
        const QString top = drive.capturedLength(1) == 1 ? drive.captured(1).toUpper() + ':' : "C:/Windows";
        readings.paths << top + path.sliced(drive.capturedLength());
    } else if (const QRegularExpressionMatch system = wsl.match(path); system.hasMatch()) {
        const QString inside = lexicalPath(path.sliced(system.capturedLength()));
        if (const auto onDrive = inside.startsWith(u"/mnt/") ? fromPosixDrive(inside) : std::nullopt) {
            readings.paths << *onDrive;
        }
    } else if (path.contains(loopback)) {
        readings.unclear = "it is a share of this computer, which may be any folder";
        readings.mayBeAnyFile = true;
    }
}

void readRooted(const QString& path, const QStringList& folders, Readings& readings) {
    // A file URL has a slash before its drive.
    if (!windowsRootOf(QStringView(path).sliced(1)).isEmpty()) {
        readings.paths << withWindowsRoot(path.sliced(1));
        return;
    }
    for (const QString& folder : folders) {
        if (const QStringView root = windowsRootOf(folder); !root.isEmpty()) {
            readings.paths << root.toString() + path;
        }
    }
    if (readings.paths.isEmpty()) {
        readings = {{path}, "its drive is not known"};
    }
    if (const std::optional<QString> onDrive = fromPosixDrive(path)) {
        readings.paths << *onDrive;
    }
}

/// Most programs drop final dots and spaces. Node keeps them.
QString withoutFinalDots(QString name) {
    while (name.endsWith('.') || name.endsWith(' ')) {
        name.chop(1);
    }
    return name;
}

} // namespace

QString hostOfShare(const QString& text) {
    static const QRegularExpression share =
        inAnyCase(R"(\A[/\\]{2}(?:[?.][/\\]UNC[/\\])?+(?!wsl(?:\$|\.localhost)[/\\])(\w[\w.-]*+)[@/\\])");
    return share.match(text).captured(1);
}

std::optional<QString> fromPosixDrive(const QString& path) {
    static const QRegularExpression drive(R"(\A(?:/mnt|(?:/proc)?/cygdrive)?/([A-Za-z])(?=/|\z))");
    const QRegularExpressionMatch match = drive.match(path);
    return match.hasMatch()
               ? std::optional(match.captured(1).toUpper() + ':' + path.sliced(match.capturedLength()))
               : std::nullopt;
}

Readings readWindowsStart(const QString& text, const QStringList& folders) {
    static const QRegularExpression device(R"(\A(?://[?.]|/\?\?)/++)");
    static const QRegularExpression share = inAnyCase(R"(\AUNC/)");
    static const QRegularExpression driveFolder(R"(\A[A-Za-z]:(?!/))");
    // An old form of file URL has a bar for the colon.
    static const QRegularExpression barDrive(R"(\A/{0,2}([A-Za-z])\|)");
    QString path = QString(text).replace('\\', '/').replace(barDrive, R"(\1:)");
    Readings readings;
    if (const QRegularExpressionMatch prefix = device.match(path); prefix.hasMatch()) {
        path.remove(0, prefix.capturedLength());
        const bool isPlain = path.contains(share) || (!windowsRootOf(path).isEmpty() && path.size() > 2);
        // Here `..` can climb out of a drive, and into another.
        if (!isPlain || path.split('/').contains(u"..")) {
            readings = {.unclear = "it is a path to a device", .mayBeAnyFile = true};
        }
        path = isPlain ? path.replace(share, "//") : "//./" + path;
    }
    if (path.startsWith(u"//")) {
        readShare(withWindowsRoot(path), readings);
    } else if (path.startsWith('/')) {
        readRooted(path, folders, readings);
    } else if (path.contains(driveFolder)) {
        readings = {
            {path.size() > 2 ? path.sliced(2) : ".", withWindowsRoot(path.first(2) + '/' + path.sliced(2))},
            "it starts in the working folder of a drive"};
    } else {
        readings.paths << withWindowsRoot(path);
    }
    readVariables(path, readings);
    readings.paths.removeDuplicates();
    return readings;
}

Readings readWindowsNames(const QString& path, const PathResolver& resolve) {
    static const QRegularExpression device =
        inAnyCase(R"(\A(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[1-9])\z)");
    static const QRegularExpression shortName(
        R"(/(?=[^./]{3,8}+(?:[./]|\z))[^./~]{1,6}~[0-9A-Za-z]{1,6}(?:\.[^./]{1,3})?(?:/|\z))");
    // Windows takes `..` out before it reads the disk.
    const QString clean = normalPath(path);
    const QString root = windowsRootOf(clean).toString();
    QStringList kept = clean.sliced(root.size()).split('/');
    QStringList trimmed;
    Readings readings;
    for (QString& name : kept) {
        // What follows a colon is a stream of the same file.
        name = name.left(name.indexOf(':'));
        trimmed << (name == u"." || name == u".." ? name : withoutFinalDots(name));
        if (trimmed.last().isEmpty() && !name.isEmpty()) {
            readings.unclear = "one of its names is only dots and spaces";
        }
    }
    if (trimmed.last().contains(device)) {
        readings.unclear = "it names a device";
    }
    for (const QString& text : {withoutFinalDots(root) + trimmed.join('/'), root + kept.join('/')}) {
        QString reading = lexicalPath(text);
        if (QString('/' + reading).contains(shortName)) {
            const std::optional<QString> full = resolve && root.size() == 2 ? resolve(reading) : std::nullopt;
            reading = full ? normalPath(*full) : reading;
            readings.unclear = full ? readings.unclear : "it may hold a short name";
        }
        readings.paths << reading;
    }
    readings.paths.removeDuplicates();
    return readings;
}

Readings readWindowsPath(const QString& text, const Environment& environment) {
    Readings readings = readWindowsStart(text, environment.bases + QStringList{environment.home});
    for (const QString& start : std::exchange(readings.paths, {})) {
        const Readings names = readWindowsNames(start, environment.resolvePath);
        readings.paths << names.paths;
        readings.unclear = readings.unclear.isEmpty() ? names.unclear : readings.unclear;
    }
    return readings;
}

} // namespace toolsluice::effects
