#include "core/base/text.h"
#include "core/json/json.h"
#include "core/store/config/config_format.h"
#include "core/store/config/servers.h"
#include "core/store/secrets/credentials.h"

#include <algorithm>
#include <limits>

namespace toolsluice::store {

namespace {

/// Takes typed members out of one object. What is left are the keys that we do not know.
class Members {
public:
    Members(Json object, QString place, QStringList& errors)
        : m_object(std::move(object)), m_place(std::move(place)), m_errors(errors) {
        if (!m_object.is_object()) {
            addError("must be an object");
            m_object = Json::object();
        }
    }

    Members nested(Json object, const QString& path) const {
        return {std::move(object), m_place + '/' + path, m_errors};
    }

    /// A null counts as absent.
    std::optional<Json> take(const char* key, const std::function<bool(const Json&)>& fits,
                             const QString& expected) {
        const auto member = m_object.find(key);
        if (member == m_object.end()) {
            return std::nullopt;
        }
        Json value = std::move(*member);
        m_object.erase(member);
        if (!value.is_null() && !fits(value)) {
            m_errors << QString("%1/%2 must be %3").arg(m_place, key, expected);
            return std::nullopt;
        }
        return value.is_null() ? std::nullopt : std::optional(std::move(value));
    }

    QString text(const char* key) {
        return take(key, &Json::is_string, "a string").value_or("").get<QString>();
    }

    bool flag(const char* key, bool ifAbsent) {
        return take(key, &Json::is_boolean, "true or false").value_or(ifAbsent).get<bool>();
    }

    std::optional<qint64> positive(const char* key, qint64 most) {
        const auto fits = [most](const Json& value) {
            return value.is_number_unsigned() && value > 0 && value <= most;
        };
        const auto value = take(key, fits, QString("a whole number from 1 to %1").arg(most));
        return value ? std::optional(value->get<qint64>()) : std::nullopt;
    }

    int count(const char* key, qint64 ifAbsent) {
        constexpr qint64 most = 1'000'000;
        return static_cast<int>(positive(key, most).value_or(ifAbsent));
    }

    Json object(const char* key) { return take(key, &Json::is_object, "an object").value_or(Json::object()); }

    QStringList textList(const char* key) {
        const auto fits = [](const Json& value) { return value.is_array() && holdsOnlyText(value); };
        QStringList list;
        for (const Json& item : take(key, fits, "a list of strings").value_or(Json::array())) {
            list << item.get<QString>();
        }
        return list;
    }

    QMap<QString, QString> textMap(const char* key) {
        const auto fits = [](const Json& value) { return value.is_object() && holdsOnlyText(value); };
        const Json object = take(key, fits, "an object of strings").value_or(Json::object());
        QMap<QString, QString> map;
        for (const auto& item : object.items()) {
            map.insert(toQString(item.key()), item.value().get<QString>());
        }
        return map;
    }

    void addError(const QString& problem) const {
        m_errors << (m_place.isEmpty() ? "the file" : m_place) + ' ' + problem;
    }

    SharedJson rest() const { return m_object.empty() ? SharedJson() : SharedJson(m_object); }

private:
    static bool holdsOnlyText(const Json& values) {
        return std::all_of(values.begin(), values.end(), [](const Json& item) { return item.is_string(); });
    }

    Json m_object;
    QString m_place;
    QStringList& m_errors;
};

std::optional<QString> takePolicyPath(Members& members, const Home& home) {
    const QString path = members.text("policy");
    return path.isEmpty() ? std::nullopt : std::optional(absolutePath(path, home.configFolder()));
}

Settings takeSettings(Members members) {
    const auto isPort = [](const Json& value) {
        return value.is_number_unsigned() && value <= std::numeric_limits<quint16>::max();
    };
    Settings settings;
    settings.port = members.take("port", isPort, "a port number").value_or(settings.port).get<quint16>();
    settings.runsEndpoint = members.flag("run_endpoint", settings.runsEndpoint);
    settings.clientPlaces = members.textList("client_places");
    settings.protectedFiles = members.textList("protected_files");
    settings.blocksAll = members.flag("block_all", settings.blocksAll);
    settings.showsNotices = members.flag("notices", settings.showsNotices);
    settings.approvalTime =
        std::chrono::seconds(members.count("approval_seconds", settings.approvalTime.count()));
    settings.retentionDays = members.count("retention_days", settings.retentionDays);
    settings.retentionMegabytes = members.count("retention_megabytes", settings.retentionMegabytes);
    settings.storesKeysOnly = members.flag("store_keys_only", settings.storesKeysOnly);
    settings.asksThroughClient = members.flag("ask_through_client", settings.asksThroughClient);
    // An unknown look is no reason to refuse the config, which would deny every call.
    const qsizetype appearance = appearanceNames().indexOf(members.text("appearance").toLower());
    settings.appearance = static_cast<Appearance>(std::max<qsizetype>(appearance, 0));
    settings.otherKeys = members.rest();
    return settings;
}

mcp::ServerSource takeSource(Members& members) {
    const QString program = members.text("command");
    const QString url = members.text("url");
    if (program.isEmpty() == url.isEmpty()) {
        members.addError(R"(must have either a "command" or a "url")");
    }
    if (program.isEmpty()) {
        using enum mcp::UrlSource::Transport;
        const QStringList optional = members.textList("optional_headers");
        return mcp::UrlSource{QUrl(url),
                              members.textMap("headers"),
                              members.textMap("header_env"),
                              members.flag("sse", false) ? OldSse : Streamable,
                              {optional.begin(), optional.end()}};
    }
    return mcp::CommandSource{program, members.textList("args"), members.textMap("env"), members.text("cwd")};
}

QMap<QString, risk::Category> takeBadges(Members& members) {
    const QMap<QString, QString> names = members.textMap("badges");
    QMap<QString, risk::Category> badges;
    for (auto name = names.begin(); name != names.end(); ++name) {
        if (const std::optional<risk::Category> category = risk::parseCategory(name.value())) {
            badges.insert(name.key(), *category);
        } else {
            members.addError(QString(R"(has a badge "%1", which is no category)").arg(name.value()));
        }
    }
    return badges;
}

std::optional<Instant> takeInstant(Members& members, const char* key) {
    constexpr qint64 endOfYear9999 = 253'402'300'799;
    const std::optional<qint64> seconds = members.positive(key, endOfYear9999);
    return seconds ? std::optional(Instant(std::chrono::seconds(*seconds))) : std::nullopt;
}

BuiltIn takeBuiltIn(Members& members) {
    BuiltIn builtIn{members.text("client"), members.text("hooked_folder")};
    if (builtIn.client.isEmpty()) {
        members.addError(R"(must have a "client")");
    }
    return builtIn;
}

std::vector<Server> takeServers(Members& root, const char* key, const Home& home) {
    const bool isBuiltIn = key == std::string_view(builtInKey);
    std::vector<Server> servers;
    const Json entries = root.object(key);
    for (const auto& entry : entries.items()) {
        const QString name = toQString(entry.key());
        Members members = root.nested(entry.value(), key + ('/' + pointerSegment(name)));
        servers.push_back(
            {.name = name,
             .source = isBuiltIn ? mcp::ServerSource() : withCredentials(takeSource(members), home),
             .policyPath = takePolicyPath(members, home),
             .recommendsOnFirstContact = members.flag("recommend_on_first_contact", false),
             .withholdsOnAnyChange = members.flag("withhold_on_any_change", false),
             .badgeOverrides = takeBadges(members),
             .builtIn = isBuiltIn ? std::optional(takeBuiltIn(members)) : std::nullopt,
             .otherKeys = members.rest()});
    }
    return servers;
}

void takeGrants(Members& root, Config& config, const Home& home) {
    for (const Json& entry : root.take("grants", &Json::is_array, "a list").value_or(Json::array())) {
        Members members = root.nested(entry, "grants/" + QString::number(config.grants.size()));
        Grant grant{.server = members.text("server"),
                    .label = members.text("label"),
                    .policyPath = takePolicyPath(members, home),
                    .tokenHash = members.text("token_sha256"),
                    .isRevoked = members.flag("revoked", false),
                    .observesUntil = takeInstant(members, "observe_until")};
        if (const auto gentle = takeInstant(members, "observe_with_denials_until");
            gentle > grant.observesUntil) {
            grant.observesUntil = gentle;
            grant.keepsDenials = true;
        }
        grant.otherKeys = members.rest();
        if (grant.server.isEmpty() || grant.label.isEmpty()) {
            members.addError(R"(must have a "server" and a "label")");
        } else if (grant.server != grant.server.trimmed() || grant.label != grant.label.trimmed()) {
            // It would look like another grant, and a revocation would silently miss.
            members.addError("has a space around its server or label");
        } else if (config.findGrant(grant.server, grant.label) != nullptr) {
            members.addError("repeats an earlier grant");
        }
        config.grants.push_back(std::move(grant));
    }
}

Result<Config> configFromJson(const Json& document, const Home& home) {
    QStringList errors;
    Members root(document, {}, errors);
    const auto format = root.take("version", &Json::is_number_unsigned, "a whole number");
    if (format && *format > configFormat) {
        return failure(QString("a newer Toolsluice wrote it in format %1, and this one reads format %2. "
                               "Upgrade, then restart your MCP clients")
                           .arg(compactJson(*format), QString::number(configFormat)));
    }
    Config config;
    config.settings = takeSettings(root.nested(root.object("settings"), "settings"));
    config.servers = takeServers(root, "servers", home);
    std::ranges::move(takeServers(root, builtInKey, home), std::back_inserter(config.servers));
    config.unregistered = takeServers(root, "unregistered", home);
    takeGrants(root, config, home);
    config.otherKeys = root.rest();
    for (const Server& server : config.servers) {
        if (const Result<> named = checkServerName(server.name); !named) {
            errors << named.error().message.chopped(1);
        }
    }
    if (!errors.isEmpty()) {
        return failure(errors.mid(0, 5).join("; "));
    }
    return config;
}

} // namespace

Result<Config> parseConfig(QByteArrayView bytes, const Home& home) {
    return decodeTextFile(bytes)
        .and_then([](const QString& text) { return parseJson(text.toUtf8()); })
        .and_then([&](const Json& document) { return configFromJson(document, home); })
        .map_error([&](const Error& error) {
            const QString cause = error.message.endsWith('.') ? error.message : error.message + '.';
            return Error{QString("Cannot read %1: %2").arg(home.configPath(), cause)};
        });
}

} // namespace toolsluice::store
