#include "core/detect/labels.h"

#include <re2/re2.h>

#include <algorithm>
#include <mutex>
#include <optional>

namespace toolsluice::detect {

namespace {

struct LabelPattern {
    /// Each match holds one of these words, in some letter case.
    const char* hints;
    std::string regex;
};

/// In each, the value is the one group that matches. Quotes may be escaped, as in JSON inside a command.
std::vector<LabelPattern> labelPatterns() {
    const std::string quote = R"(\\*["'])";
    const std::string quoted = R"(\\+"((?:[^"\\]|\\[^"\\])+)|"((?:[^"\\]|\\.)+)|'([^']+))";
    const std::string value = "(?:" + quoted + R"(|((?:[Bb]earer\s+)?[^\s"'&;,=>\\][^\s"'&;,]*)))";
    const std::string word = "(?:" + quoted + R"(|([^\s"'-]\S*)))";
    const std::string label =
        R"((?:pass(?:word|wd|phrase)|secret|token|(?:api|access|secret|private|signing|encryption|account|master)[_-]?key))";
    // Variables' names are read more widely. PWD alone is the working folder.
    const std::string variable =
        R"((?:[A-Z\d]_(?:PASS|PWD?|PAT|KEY|AUTH|CREDENTIALS?)|(?:SECRET|PASSWORD)_(?:KEY_)?(?:BASE|VALUE|HASH|\d+)))";
    const std::string name = "(?:(?i:" + label + ")|" + variable + ')';
    const std::string assignment =
        "(?:(?:" + quote + R"(\]?)?\s*=>?\s*|)" + quote + R"(\s*:\s*|[ \t]*:[ \t]+))";
    const std::string sameCommand = R"(\b[^\n;|&]*?\s)";
    const char* names = "pass secret token key pw _pat _auth _credential";
    return {
        {"bearer authorization",
         R"((?i)\b(?:bearer|authorization["']?\s*[:=]\s*["']?(?:basic|bearer|token))\s+([\w.~+/=-]{8,}))"},
        {names, "(?:" + name + R"(|\b(?:[Pp]wd|pass)|[a-z]_(?:pass|pwd)))" + assignment + value},
        // After a type, or as a block of YAML.
        {names, name + R"(\??[ \t]*:[ \t]*(?:[&\w.<>\[\]|? ]{1,30}=\s*(?:)" + quoted +
                    R"()|[|>][+-]?[ \t\r]*\n\s*(\S[^\r\n]*)))"},
        // The name and the value as a pair: in a call or a list, or each under a key.
        {names, R"([(\[]\s*)" + quote + R"([^"\n,]{0,60})" + name + R"(\]?)" + quote + R"(\s*,\s*(?:)" +
                    quoted + ')'},
        {"value", name + R"((?:\\*["'])?[\s,]+(?:\\*["'])?(?i:value)(?:\\*["'])?\s*[:=]\s*)" + value},
        {"env set", R"(\b(?:ENV|setx|setenv|set)[ \t]+(?:-\w+[ \t]+)?[^\s=]*)" + name + R"([ \t]+(?:)" +
                        quoted + R"(|([^\s"'=-]\S*)))"},
        {"secret", R"(\bsecret\s+set)" + sameCommand + "(?:--body|-b|--value)[ =]" + word},
        {"pwd pass key sig auth",
         R"((?i)(?:;\s*pwd\s*=|\b(?:password|x-api-key|pass):\s*|[?&](?:key|sig|signature|auth)=))" + value},
        {"pass secret token key", R"((?i)(?:(?:^|\s)--?[\w-]*)" + label +
                                      R"(|\s--pass|\b\w+_secret_access_key|\blogin\s+\S+\s+password)\s+)" +
                                      word},
        {"cookie", R"((?i)\bcookie:[ \t]*([^\n"'=]+=[^\n"']+))"},
        {"@", R"(://[^\s/:@]*:([^\s/]+)@)"},
        {"@",
         R"(://[^\s/:@\[]*:(\d*[^\s/@\d$][^\s@"']*)@|\bhttps?://([\w.~%-]{16,})@|\w:([^\s@"']+)@(?:tcp|unix)\()"},
        {"key token secret", R"((?i)://[^\s"']*?/(?:api[_-]?key|key|token|secret)/([\w.~%+=-]{12,}))"},
        {"pass secret token key pwd",
         R"((?i)<[\w:.-]*(?:)" + label + R"(|pwd)(?:\s[^<>]*)?>\s*(?:<!\[CDATA\[)?([^<]+))"},
        {"password identified",
         R"((?i)\b(?:password|identified\s+(?:with\s+\w+\s+)?by)[\s(]+(?:[EN]?'((?:[^']|'')+)'|"([^"]+)["]))"},
        {"curl http",
         R"(\b(?:curl|https?)\b[^\n;|&]*?\s(?:-[a-zA-Z]*[uU]|-a|--(?:proxy-)?user|--auth)[ =]?["']?[^\s:"'/]*:([^\s"']+))"},
        {"mysql mariadb 7z", R"(\b(?:mysql\w*|mariadb[\w-]*|7za?))" + sameCommand + "-p" + word},
        {"sshpass mongo login",
         R"(\b(?:sshpass|mongo(?:sh|dump|restore)?|(?:docker|podman|az|oc|registry)\s+login))" + sameCommand +
             R"(-p\s*)" + word},
        {"redis-cli sqlcmd zip",
         R"(\b(?:redis-cli)" + sameCommand + "-a|(?:sqlcmd|zip|unzip)" + sameCommand + R"(-P)\s+)" + word},
    };
}

/// Each pattern is compiled when a text first has one of its hints. A hook has no time for all of them.
std::vector<const RE2*> labelsThatMayMatch(const QByteArray& text) {
    static const std::vector<LabelPattern> patterns = labelPatterns();
    static std::vector<std::once_flag> once(patterns.size());
    static std::vector<std::optional<RE2>> compiled(patterns.size());
    const QByteArray lowerCase = text.toLower();
    const auto isInText = [&](QLatin1String hint) {
        return lowerCase.contains(QByteArrayView(hint.data(), hint.size()));
    };
    std::vector<const RE2*> chosen;
    for (std::size_t i = 0; i < patterns.size(); ++i) {
        const auto hints = QLatin1String(patterns[i].hints).tokenize(u' ');
        if (std::ranges::any_of(hints, isInText)) {
            std::call_once(once[i], [&] { compiled[i].emplace(patterns[i].regex, RE2::Latin1); });
            chosen.push_back(&compiled[i].value());
        }
    }
    return chosen;
}

} // namespace

std::vector<SecretSpan> findLabelledSecrets(QStringView text) {
    // Most text has none of these.
    static const RE2 hint(
        R"((?i)pass|pw|secret|token|key|auth|bearer|cookie|credential|_pat|sig|identified|@|\s--?[a-z])",
        RE2::Latin1);
    // Latin-1 has one byte for each UTF-16 unit, so offsets stay the same.
    const QByteArray bytes = text.toLatin1();
    const re2::StringPiece all(bytes.constData(), bytes.size());
    std::vector<SecretSpan> found;
    if (!RE2::PartialMatch(all, hint)) {
        return found;
    }
    for (const RE2* pattern : labelsThatMayMatch(bytes)) {
        std::vector<re2::StringPiece> groups(pattern->NumberOfCapturingGroups() + 1);
        for (std::size_t from = 0; pattern->Match(all, from, all.size(), RE2::UNANCHORED, groups.data(),
                                                  static_cast<int>(groups.size()));) {
            const auto value = std::find_if(groups.begin() + 1, groups.end(),
                                            [](re2::StringPiece group) { return !group.empty(); });
            found.push_back({value->data() - all.data(), std::ssize(*value)});
            from = static_cast<std::size_t>(found.back().start + found.back().length);
        }
    }
    return found;
}

} // namespace toolsluice::detect
