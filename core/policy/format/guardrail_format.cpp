#include "core/policy/format/guardrail_format.h"

#include "core/json/json.h"
#include "core/policy/guardrails/entry_list.h"
#include "core/policy/model/names.h"

namespace toolsluice::policy {

namespace {

void checkNamesOneTool(const QString& tool, const Field& field) {
    if (tool == u"*") {
        field.error(R"(Tool names match exactly, so "*" is not one. Name each tool.)");
    }
}

void readEntriesFor(GuardrailKind kind, const QString& tool, const Field& field, Guardrail& guardrail) {
    checkNamesOneTool(tool, field);
    field.forEachText([&](const QString& entry, const Field& item) {
        if (entry.trimmed().startsWith('!')) {
            item.error(R"(An entry of "allow_for" cannot start with "!".)");
        } else if (const Result<> valid = checkEntry(kind, Answer::Allow, entry); !valid) {
            item.error(valid.error().message);
        }
        guardrail.allowedFor[tool] << entry.trimmed();
    });
}

Guardrail readGuardrail(GuardrailKind kind, const Field& field) {
    Guardrail guardrail;
    if (!field.isObjectOf({"deny", "ask", "allow", "allow_for", "otherwise", "on_deny"})) {
        return guardrail;
    }
    for (const Answer list : allAnswers) {
        field.optional(qPrintable(nameOf(list))).forEachText([&](const QString& entry, const Field& item) {
            if (const Result<> valid = checkEntry(kind, list, entry); !valid) {
                item.error(valid.error().message);
            }
            guardrail.entries(list) << entry.trimmed();
        });
    }
    field.optional("allow_for").forEachMember([&](const QString& tool, const Field& entries) {
        readEntriesFor(kind, tool, entries, guardrail);
    });
    guardrail.otherwise = field.optional("otherwise").oneOf(allAnswers).value_or(Answer::Allow);
    guardrail.onDeny = field.optional("on_deny").text();
    return guardrail;
}

void readToolRoles(const QString& tool, const Field& field, Policy& policy) {
    checkNamesOneTool(tool, field);
    field.forEachMember([&](const QString& key, const Field& member) {
        const Result<ArgumentPath> path = parsePath(key);
        const std::optional<effects::Role> role = member.oneOf(effects::allRoles);
        if (!path) {
            member.error(path.error().message);
        } else if (role) {
            policy.roles[tool].push_back({path->segments, *role});
        }
    });
}

Json guardrailJson(const Guardrail& guardrail) {
    Json object = Json::object();
    for (const Answer list : allAnswers) {
        if (!guardrail.entries(list).isEmpty()) {
            object[nameOf(list).toStdString()] = guardrail.entries(list);
        }
    }
    for (const auto& [tool, entries] : guardrail.allowedFor) {
        object["allow_for"][tool.toStdString()] = entries;
    }
    if (guardrail.otherwise != Answer::Allow) {
        object["otherwise"] = nameOf(guardrail.otherwise);
    }
    if (guardrail.onDeny) {
        object["on_deny"] = *guardrail.onDeny;
    }
    return object;
}

} // namespace

void readGuardrailKeys(const Field& root, Policy& policy) {
    root.optional("extends").forEachText([&](const QString& path, const Field& item) {
        if (path.trimmed().isEmpty() || path.contains(u"://") || path.contains(QChar::Null)) {
            item.error(R"(Name a policy file, such as "../team/base.json". Nothing is ever fetched.)");
        }
        policy.extends << path.trimmed();
    });
    const Field guardrails = root.optional("guardrails");
    QStringList keys = namesOf(guardrailKinds);
    for (const char* key : {"results", "flows", "sandbox"}) {
        if (const Field misplaced = guardrails.optional(key)) {
            misplaced.error(R"(This is no guardrail. Put it beside "guardrails", at the top level.)");
            keys << key;
        }
    }
    if (guardrails.isObjectOf(keys)) {
        for (const GuardrailKind kind : guardrailKinds) {
            policy.guardrails[kind] = readGuardrail(kind, guardrails.optional(qPrintable(nameOf(kind))));
        }
    }
    root.optional("roles").forEachMember(
        [&](const QString& tool, const Field& field) { readToolRoles(tool, field, policy); });
}

void writeGuardrailKeys(const Policy& policy, Json& document) {
    if (!policy.extends.isEmpty()) {
        document["extends"] = policy.extends;
    }
    for (const GuardrailKind kind : guardrailKinds) {
        if (policy.guardrails[kind] != Guardrail()) {
            document["guardrails"][nameOf(kind).toStdString()] = guardrailJson(policy.guardrails[kind]);
        }
    }
    Json roles = Json::object();
    for (const auto& [tool, assignments] : policy.roles) {
        Json members = Json::object();
        for (const effects::RoleAssignment& each : assignments) {
            appendMember(members, formatPath({each.path}).toStdString(), Json(nameOf(each.role)));
        }
        appendMember(roles, tool.toStdString(), std::move(members));
    }
    if (!roles.empty()) {
        document["roles"] = std::move(roles);
    }
}

} // namespace toolsluice::policy
