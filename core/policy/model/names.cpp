#include "core/policy/model/names.h"

#include "core/base/text.h"
#include "core/policy/operators/operator.h"

#include <QRegularExpression>

namespace toolsluice::policy {

namespace {

template <typename Enum>
QString nameAt(Enum value, std::initializer_list<const char*> names) {
    return std::data(names)[static_cast<std::size_t>(value)];
}

} // namespace

QString nameOf(Permission permission) {
    return nameAt(permission, {"allow", "deny"});
}

QString nameOf(Operator op) {
    return specOf(op).name;
}

QString nameOf(RuleKind kind) {
    return nameAt(kind, {"require", "deny_if", "ask_unless", "ask_if"});
}

QString nameOf(Scope scope) {
    return nameAt(scope, {"grant", "session", "server"});
}

std::optional<QString> windowName(Duration window) {
    for (std::size_t i = 0; i < namedWindows.size(); ++i) {
        if (namedWindows.at(i) == window) {
            return nameAt(i, {"minute", "hour", "day"});
        }
    }
    return std::nullopt;
}

QString formatPath(const ArgumentPath& path) {
    return "args." + path.segments.join('.');
}

Result<ArgumentPath> parsePath(const QString& text) {
    static const QRegularExpression otherRoot(R"(\A(?:\$\.)?(?:(?:params\.)?arg(?:ument)?s?(?:\.|\z))?)",
                                              QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression arrayIndex(R"(\A[0-9]+\z|\[(?:[0-9]*|\*)\]\z)");
    if (!text.startsWith("args.")) {
        const QString rest = shortened(QString(text).remove(otherRoot), 80);
        const QString hint = rest.isEmpty() ? QString() : QString(R"( Did you mean "args.%1"?)").arg(rest);
        return failure(R"(A path is "args." and then an argument's name.)" + hint);
    }
    const QStringList segments = text.split('.').mid(1);
    if (segments.contains(QString())) {
        return failure("A path cannot have an empty segment.");
    }
    if (segments.first(segments.size() - 1).contains("**")) {
        return failure(R"("**" can only be the last segment of a path.)");
    }
    if (!segments.filter(arrayIndex).isEmpty()) {
        return failure(
            R"(A path cannot hold an array index. Use a "*" segment for each item, as in "args.items.*".)");
    }
    return ArgumentPath{segments};
}

bool isAddressable(const ArgumentPath& path) {
    return parsePath(formatPath(path)) == path;
}

} // namespace toolsluice::policy
