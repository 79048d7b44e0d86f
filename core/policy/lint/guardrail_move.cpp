#include "core/policy/lint/guardrail_move.h"

#include "core/json/json.h"
#include "core/policy/lint/moved_entries.h"
#include "core/policy/model/names.h"
#include "core/policy/operators/operator.h"

#include <QRegularExpression>

namespace toolsluice::policy {

namespace {

using effects::Role;

std::optional<GuardrailKind> guardrailFor(Role role, const CheckAddress& address) {
    // A condition on such a text is about more than the files or hosts in it.
    if (role == Role::Patch || role == Role::Links) {
        return std::nullopt;
    }
    // A rule on a tool that writes is about changes, and one on all tools about any use.
    if (role == Role::Write && address.tool) {
        return GuardrailKind::Writes;
    }
    const auto* kind =
        std::ranges::find_if(guardrailKinds, [&](GuardrailKind each) { return isMadeFor(each, role); });
    return kind == guardrailKinds.end() ? std::nullopt : std::optional(*kind);
}

/// In a command or a statement, a star is ordinary text.
Shapes withMeantWildcards(Shapes shapes, Role role) {
    static const QRegularExpression pattern(R"(\A[\x{FDD1}]?\^|\$[\x{FDD1}]?\z|\\\.)");
    if (shapes.isLiteral && role != Role::Command && role != Role::Sql) {
        shapes.isExact = shapes.isExact && shapes.texts.filter(pattern).isEmpty();
        shapes.texts.replaceInStrings("*", Shapes::gap);
    }
    return shapes;
}

/// The one other requirement of this tool that names the owner of a repository, or its name.
std::optional<Shapes> otherHalfOfRepository(const Policy& policy, const CheckAddress& address, Role wanted) {
    const RuleSet* checks = address.tool ? settingOf(policy, *address.tool).checks : &policy.allTools;
    const QString tool = address.tool.value_or(QString());
    for (const Rule& rule : checks->rules(*address.kind)) {
        for (const Condition& condition : rule.conditions) {
            const OperatorSpec& spec = specOf(condition.op);
            if (spec.listing == Listing::Matches && spec.argument == ArgumentKind::Any &&
                effects::roleAtCall(tool, condition.path.segments, policy.rolesOf(tool)) == wanted) {
                return spec.shapes(*condition.value);
            }
        }
    }
    return std::nullopt;
}

/// An entry is "owner/name", and a condition sees only one of the two.
Shapes asRepositories(const Shapes& own, Role role, const std::optional<Shapes>& other) {
    const QStringList others = other && other->isExact ? other->texts : QStringList{Shapes::gap};
    Shapes joined{.isExact = own.isExact && own.texts.size() * others.size() <= Shapes::maxCount};
    for (const QString& text : joined.isExact ? own.texts : QStringList()) {
        for (const QString& half : others) {
            joined.texts << (role == Role::Owner  ? text + '/' + half
                             : text.contains('/') ? text
                                                  : half + '/' + text);
        }
    }
    return joined;
}

/// Whether `entry` is in the list, with no "!" after it that could take part of it back.
bool endsUpHolding(const QStringList& list, const QString& entry) {
    const auto last = std::find_if(list.rbegin(), list.rend(), [&](const QString& each) {
        return each == entry || each.startsWith('!');
    });
    return last != list.rend() && *last == entry;
}

bool saysAlready(const Guardrail& guardrail, const GuardrailMove& move) {
    if (move.list == Answer::Allow) {
        const auto isMoved = [&](const QString& entry) { return move.entries.contains(entry); };
        return guardrail.otherwise >= move.answer &&
               std::ranges::all_of(guardrail.entries(Answer::Allow), isMoved);
    }
    return std::ranges::all_of(move.entries, [&](const QString& entry) {
        return endsUpHolding(guardrail.entries(move.list), entry) ||
               endsUpHolding(guardrail.entries(Answer::Deny), entry);
    });
}

bool neverMatchesAtAll(const Condition& condition) {
    const OperatorSpec& spec = specOf(condition.op);
    if (spec.whyNeverMatches == nullptr || !spec.operand.isList()) {
        return spec.whyNeverMatches != nullptr && spec.whyNeverMatches(*condition.value);
    }
    return std::ranges::all_of(*condition.value, [&](const Json& item) {
        return spec.whyNeverMatches(Json::array({item})).has_value();
    });
}

/// Whether the entries stop every value that the operand was meant to.
bool saysAllOf(const MovableCondition& movable, const MovedEntries& found) {
    const GuardrailMove& move = movable.move;
    // A condition sees half of a repository's name, and a branch's entry knows letter case.
    if (move.kind == GuardrailKind::Repos ||
        (move.kind == GuardrailKind::Branches && movable.shapes.ignoresCase)) {
        return false;
    }
    if (!movable.stops()) {
        return found.sayAll;
    }
    // An operator that knows its kind of text also stops what it cannot read, and a folder above a listed
    // one.
    return neverMatchesAtAll(move.condition) ||
           (specOf(move.condition.op).presumedRole ? move.condition.path.segments.endsWith("**")
                                                   : found.sayAll);
}

void addRole(std::map<QString, effects::ToolRoles>& roles, const QString& tool, QStringList path, Role role) {
    while (path.endsWith("*")) {
        path.removeLast();
    }
    // A repository or a working folder changes where the call's paths lie, which the user should decide.
    const bool onlyAddsEffects = role != Role::Repo && role != Role::Owner && role != Role::Cwd;
    if (onlyAddsEffects && isAddressable({path}) && effects::findAssignment(roles[tool], path) == nullptr) {
        roles[tool].push_back({path, role});
    }
}

} // namespace

Policy applyMove(Policy policy, const GuardrailMove& move) {
    const Rule* found = findRule(policy, move.rule);
    if (move.entries.isEmpty() || found == nullptr ||
        std::ranges::count(found->conditions, move.condition) == 0) {
        return policy;
    }
    Guardrail& guardrail = policy.guardrails[move.kind];
    if (guardrail == Guardrail() && move.removesCondition) {
        guardrail.onDeny = found->onDeny;
    }
    // More entries in a milder list would admit more for other tools.
    if (move.list >= guardrail.otherwise) {
        for (const QString& entry : move.entries) {
            if (!endsUpHolding(guardrail.entries(move.list), entry)) {
                guardrail.entries(move.list) << entry;
            }
        }
    }
    if (move.list == Answer::Allow) {
        guardrail.otherwise = std::max(guardrail.otherwise, move.answer);
    }
    for (const auto& [tool, roles] : move.roles) {
        std::ranges::copy(roles, std::back_inserter(policy.roles[tool]));
    }
    if (move.removesCondition) {
        std::vector<Rule>& rules = editChecks(policy, move.rule.tool).rules(*move.rule.kind);
        std::erase(rules.at(move.rule.index).conditions, move.condition);
        if (rules.at(move.rule.index).conditions.empty()) {
            rules.erase(rules.begin() + static_cast<std::ptrdiff_t>(move.rule.index));
        }
    }
    return policy;
}

QString describe(const GuardrailMove& move) {
    if (move.entries.isEmpty()) {
        return QString(R"(Say it in the guardrail "%1" instead.)").arg(nameOf(move.kind));
    }
    const QString entries = toQString(compactJson(Json(move.entries)));
    const QString otherwise =
        move.list == Answer::Allow ? QString(R"(, "otherwise": "%1")").arg(nameOf(move.answer)) : QString();
    QStringList tools;
    for (const auto& [tool, roles] : move.roles) {
        tools << tool;
    }
    return QString(R"(Move it to a guardrail: "%1": {"%2": %3%4}%5, and %6.)")
        .arg(nameOf(move.kind), nameOf(move.list), entries, otherwise,
             tools.isEmpty() ? QString() : R"(, with "roles" for )" + someNames(tools),
             move.removesCondition ? "remove this condition" : "keep this rule too");
}

const std::vector<ReviewedTool>& MovePlanner::tools() const {
    if (!m_tools) {
        m_tools = reviewTools(m_policy, m_server.tools);
    }
    return *m_tools;
}

std::vector<const ReviewedTool*> MovePlanner::toolsWith(const CheckAddress& address,
                                                        const ArgumentPath& path) const {
    std::vector<const ReviewedTool*> found;
    for (const ReviewedTool& tool : tools()) {
        if ((address.tool ? tool.name == *address.tool : tool.isCallable) &&
            tool.schema.find(path.segments)) {
            found.push_back(&tool);
        }
    }
    return found;
}

std::optional<Role> MovePlanner::roleOf(const CheckAddress& address, const Condition& condition) const {
    const QStringList& path = condition.path.segments;
    const QString name = address.tool.value_or(QString());
    std::optional<Role> role =
        path.endsWith("**") ? std::nullopt : effects::roleAtCall(name, path, m_policy.rolesOf(name));
    for (const ReviewedTool* tool : toolsWith(address, condition.path)) {
        const auto text = std::ranges::find_if(tool->texts, [&](const TextArgument& each) {
            return each.path == path || each.path == path + QStringList{"*"};
        });
        role = text == tool->texts.end() ? Role::None : text->meant;
        if (role.value_or(Role::None) != Role::None) {
            break;
        }
    }
    const std::optional<Role> presumed = specOf(condition.op).presumedRole;
    if (!role && presumed) {
        return presumed == Role::Write && effects::ToolName(name).isRead() ? Role::Read : presumed;
    }
    // Such as path_within on a command, which says nothing that a guardrail could.
    const auto kindOf = [](std::optional<Role> each) { return guardrailFor(each.value_or(Role::None), {}); };
    return presumed && kindOf(presumed) != kindOf(role) ? std::nullopt : role;
}

bool MovePlanner::areFilesElsewhere(const std::optional<QString>& tool) const {
    return m_server.isRemote || std::ranges::any_of(m_policy.roles, [&](const auto& each) {
               return tool.value_or(each.first) == each.first &&
                      std::ranges::count(each.second, Role::Repo, &effects::RoleAssignment::role) > 0;
           });
}

const std::map<QString, effects::ToolRoles>& MovePlanner::missingRoles(GuardrailKind kind) const {
    const auto [place, isNew] = m_missingRoles.try_emplace(kind);
    if (!isNew) {
        return place->second;
    }
    for (const ReviewedTool& tool : tools()) {
        for (const TextArgument& text : tool.texts) {
            if (text.meant && isMadeFor(kind, text.meant) && !isMadeFor(kind, text.atCall)) {
                addRole(place->second, tool.name, text.path, *text.meant);
            }
        }
    }
    return place->second;
}

/// Whether the entries would stop no more than the rule does, and admit nothing that is stopped now.
bool MovePlanner::canAdd(const GuardrailMove& move) const {
    const Guardrail& guardrail = m_policy.guardrails[move.kind];
    // A guardrail cannot say "only together with".
    if (!isRequirement(*move.rule.kind) && findRule(m_policy, move.rule)->conditions.size() > 1) {
        return false;
    }
    // Each list is tried before `otherwise`, so it must not be the milder of the two.
    return move.list >= guardrail.otherwise || saysAlready(guardrail, move);
}

/// Whether the guardrail sees the condition's argument on each tool that the rule is for.
bool MovePlanner::isJudged(const GuardrailMove& move) const {
    const QStringList& path = move.condition.path.segments;
    const auto isJudgedOn = [&](const QString& tool) {
        const auto added = move.roles.find(tool);
        return isMadeFor(move.kind, effects::roleAtCall(tool, path, m_policy.rolesOf(tool))) ||
               (added != move.roles.end() && effects::findAssignment(added->second, path) != nullptr);
    };
    if (move.rule.tool) {
        return isJudgedOn(*move.rule.tool);
    }
    // These depend on the tool's name, and the server may add tools.
    const bool variesByTool = move.kind == GuardrailKind::Branches || move.kind == GuardrailKind::Recipients;
    const auto keepsRole = [&](const auto& each) { return isJudgedOn(each.first); };
    return !variesByTool && isJudgedOn({}) && std::ranges::all_of(m_policy.roles, keepsRole);
}

/// Whether the guardrail would stop the calls that the condition stops for other reasons than its operand.
bool MovePlanner::canRemove(const MovableCondition& movable) const {
    const GuardrailMove& move = movable.move;
    const Guardrail& guardrail = m_policy.guardrails[move.kind];
    const auto isMoved = [&](const QString& entry) { return move.entries.contains(entry); };
    if (!movable.stops() && (!std::ranges::all_of(guardrail.entries(Answer::Allow), isMoved) ||
                             (move.answer == Answer::Deny && !guardrail.entries(Answer::Ask).isEmpty()))) {
        return false;
    }
    if (move.condition.path.segments.endsWith("**") || !isRequirement(*move.rule.kind)) {
        return true;
    }
    // A requirement stops a call that leaves the argument out, for which the server may have a default.
    const std::vector<const ReviewedTool*> having = toolsWith(move.rule, move.condition.path);
    return !having.empty() && std::ranges::all_of(having, [&](const ReviewedTool* tool) {
        return tool->schema.find(move.condition.path.segments)->isAlwaysRequired;
    });
}

std::optional<MovableCondition> MovePlanner::plan(const CheckAddress& address,
                                                  const Condition& condition) const {
    const OperatorSpec& spec = specOf(condition.op);
    const std::optional<Shapes> shapes =
        spec.shapes != nullptr ? spec.shapes(*condition.value) : std::nullopt;
    const Role role = (shapes ? roleOf(address, condition) : std::nullopt).value_or(Role::None);
    const std::optional<GuardrailKind> kind = guardrailFor(role, address);
    if (!kind || !shapes || !address.kind) {
        return std::nullopt;
    }
    const bool isRequired = isRequirement(*address.kind);
    const bool stops = isRequired == (spec.listing == Listing::Exceptions);
    const Answer answer = asksPerson(*address.kind) ? Answer::Ask : Answer::Deny;
    MovableCondition movable{role,
                             withMeantWildcards(*shapes, role),
                             {*kind, address, condition, answer, stops ? answer : Answer::Allow}};
    GuardrailMove& move = movable.move;
    Shapes moved = movable.shapes;
    if (kind == GuardrailKind::Repos) {
        const Role other = role == Role::Owner ? Role::Repo : Role::Owner;
        moved = asRepositories(moved, role,
                               isRequired && !stops ? otherHalfOfRepository(m_policy, address, other)
                                                    : std::nullopt);
    }
    const MovedEntries found = entriesForShapes(moved, *kind, move.list, areFilesElsewhere(address.tool));
    move.entries = found.entries;
    const auto isSaidIn = [&](GuardrailKind each) { return saysAlready(m_policy.guardrails[each], move); };
    movable.isCovered =
        !move.entries.isEmpty() &&
        (isSaidIn(*kind) || (kind == GuardrailKind::Writes && isSaidIn(GuardrailKind::Files)));
    if (!canAdd(move)) {
        move.entries.clear();
    }
    move.removesCondition = !move.entries.isEmpty() && saysAllOf(movable, found) && canRemove(movable);
    return movable;
}

std::optional<GuardrailMove> MovePlanner::complete(const MovableCondition& movable) const {
    GuardrailMove move = movable.move;
    if (move.entries.isEmpty()) {
        return movable.isCovered ? std::nullopt : std::optional(move);
    }
    move.roles = missingRoles(move.kind);
    const bool isAnywhere = move.condition.path.segments.endsWith("**");
    if (move.rule.tool && !isAnywhere && !isJudged(move)) {
        addRole(move.roles, *move.rule.tool, move.condition.path.segments, movable.role);
    }
    move.removesCondition = move.removesCondition && (isAnywhere || isJudged(move));
    return movable.isCovered && !move.removesCondition && move.roles.empty() ? std::nullopt
                                                                             : std::optional(move);
}

} // namespace toolsluice::policy
