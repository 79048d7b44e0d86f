#include "core/clients/hooks/hook_entry.h"

#include "core/clients/hooks/hook_dialects.h"
#include "core/clients/text/json_edit.h"
#include "core/json/json.h"

namespace toolsluice::clients {

namespace {

const HookSettingsShape& settingsShapeOf(const HookSite& site) {
    return shapeOf(site.form().dialect).settings;
}

/// Where the settings list the hooks that run before a call.
KeyPath hookListPath(const HookSite& site) {
    return {"hooks", shapeOf(site.form().dialect).event};
}

/// One of our hooks.
struct HookNodes {
    /// The event's list, and the item of it that is the hook or its group.
    const Node* list;
    const Node* item;
    /// The array that holds the hook itself.
    const Node* siblings;
    const Node* handler;

    bool hasItemToItself() const { return item == handler || siblings->children.size() == 1; }
};

/// Some clients also take a program and its arguments in place of a shell line.
QString commandLineOf(const Node& handler) {
    QStringList words;
    for (const char* key : {"bash", "powershell", "command", "exec", "args"}) {
        if (const Node* value = handler.member(key)) {
            words << value->text;
            std::ranges::transform(value->children, std::back_inserter(words), &Node::text);
        }
    }
    return words.join(' ');
}

std::vector<HookNodes> ourHooksIn(const Document& document, const HookSite& site) {
    const HookSettingsShape& shape = settingsShapeOf(site);
    const auto isOurs = [&](const Node& handler) {
        return runsOurHook(commandLineOf(handler), *site.client);
    };
    std::vector<HookNodes> found;
    const Node* list = document.find(hookListPath(site));
    if (list == nullptr || list->kind != Node::Kind::Array) {
        return found;
    }
    for (const Node& item : list->children) {
        if (!shape.hasGroups() && isOurs(item)) {
            found.push_back({list, &item, list, &item});
        } else if (const Node* group = item.member("hooks"); shape.hasGroups() && group != nullptr) {
            for (const Node& handler : group->children) {
                if (group->kind == Node::Kind::Array && isOurs(handler)) {
                    found.push_back({list, &item, group, &handler});
                }
            }
        }
    }
    return found;
}

Result<> checkHookShape(const Document& document, const HookSite& site) {
    const KeyPath path = hookListPath(site);
    for (qsizetype depth = 0; depth <= path.size(); ++depth) {
        const bool isList = depth == path.size();
        if (const Node* node = document.find(path.first(depth));
            node != nullptr && node->kind != (isList ? Node::Kind::Array : Node::Kind::Object)) {
            return failure(QString("%1 cannot take a hook: %2 is not %3.")
                               .arg(site.path(), depth == 0 ? "it" : '"' + path.first(depth).join('.') + '"',
                                    isList ? "a list" : "an object"));
        }
    }
    return {};
}

Json hookItem(const Setting& setting, const HookSite& site) {
    const HookSettingsShape& shape = settingsShapeOf(site);
    const Json handler = hookHandler(setting, site);
    return shape.hasGroups() ? Json{{"matcher", shape.matcher}, {"hooks", Json::array({handler})}} : handler;
}

bool isForEveryTool(const HookNodes& hook, const HookSite& site) {
    const Node* matcher = hook.item->member("matcher");
    return hook.item == hook.handler ||
           (matcher != nullptr && matcher->text == settingsShapeOf(site).matcher);
}

void removeHookNodes(Document& document, const HookNodes& hook) {
    if (hook.hasItemToItself()) {
        removeValue(document, *hook.list, *hook.item);
    } else {
        removeValue(document, *hook.siblings, *hook.handler);
    }
}

bool isBlankJson(const Document& document) {
    return document.root().span.size() == 0;
}

bool lacksVersion(const Document& document, const HookSite& site) {
    return !settingsShapeOf(site).hasGroups() && document.find({"version"}) == nullptr;
}

void addMissingVersion(Document& document, const HookSite& site) {
    if (lacksVersion(document, site)) {
        appendValue(document, document.root(), "version", 1);
    }
}

void appendHookItem(Document& document, const HookSite& site, const Json& item) {
    const char* event = shapeOf(site.form().dialect).event;
    if (isBlankJson(document)) {
        const QString text = document.text();
        const bool endsInComment = text.section('\n', -1).contains("//");
        document.replace({text.size(), text.size()},
                         (endsInComment ? document.lineBreak() : "") + "{}" + document.lineBreak());
    }
    addMissingVersion(document, site);
    if (const Node* list = document.find(hookListPath(site))) {
        appendValue(document, *list, {}, item);
    } else if (const Node* events = document.find({"hooks"})) {
        appendValue(document, *events, event, Json::array({item}));
    } else {
        appendValue(document, document.root(), "hooks", {{event, Json::array({item})}});
    }
}

/// Gives a container that is empty again the text that it had, or takes it out if there was none.
void tidyContainer(Document& document, const KeyPath& path, const Document* former) {
    const Node* node = document.find(path);
    if (node == nullptr || !node->children.empty() || isBlankJson(document)) {
        return;
    }
    const Node* was = former != nullptr && !isBlankJson(*former) ? former->find(path) : nullptr;
    const auto bare = [](const QString& text) { return text.simplified().remove(' '); };
    if (was != nullptr && bare(former->sourceOf(was->span)) == bare(document.sourceOf(node->span))) {
        document.replace(node->span, former->sourceOf(was->span));
    } else if (was != nullptr || hasOwnComment(document, *node)) {
        return;
    } else if (!path.isEmpty()) {
        removeValue(document, *document.find(path.first(path.size() - 1)), *node);
    } else if (former != nullptr && bare(document.text()) == bare(former->text()) + "{}") {
        document.replace({0, document.text().size()}, former->text());
    } else {
        document.replace(node->span, "{}");
    }
}

QString unindentedSource(const Document& document, const Node& object) {
    QString text = document.sourceOf(object.span).remove('\r');
    const QString indent = text.section('\n', -1).chopped(1);
    return indent.trimmed().isEmpty() ? text.replace('\n' + indent, "\n") : text;
}

Result<Document> withoutProblem(Document document, const HookSite& site) {
    if (document.problem()) {
        return failure(QString("%1 is laid out in a way that cannot be edited safely.").arg(site.path()));
    }
    return document;
}

} // namespace

Json hookHandler(const Setting& setting, const HookSite& site) {
    Json handler = *site.form().members;
    const HookSettingsShape& shape = settingsShapeOf(site);
    handler[site.form().isForPowerShell ? shape.powerShellKey : shape.commandKey] =
        hookShellLine(setting, site);
    return handler;
}

Result<HookEntry> readHookEntry(const Document& document, const Setting& setting, const HookSite& site) {
    return checkHookShape(document, site).map([&] {
        const std::vector<HookNodes> hooks = ourHooksIn(document, site);
        if (hooks.empty()) {
            return HookEntry();
        }
        const HookNodes& first = hooks.front();
        QStringList texts;
        for (const HookNodes& hook : hooks) {
            texts << unindentedSource(document, *(hook.hasItemToItself() ? hook.item : hook.handler));
        }
        const Node* last =
            first.hasItemToItself() ? &first.list->children.back() : &first.siblings->children.back();
        return HookEntry{.text = texts.join('\n'),
                         .isCurrent = hooks.size() == 1 && isForEveryTool(first, site) &&
                                      holdsValue(document, *first.handler, hookHandler(setting, site)) &&
                                      !lacksVersion(document, site),
                         .group = first.item - first.list->children.data(),
                         .index = first.handler - first.siblings->children.data(),
                         .isFollowed = last != first.item && last != first.handler};
    });
}

Result<Document> putHookEntry(Document document, const Setting& setting, const HookSite& site) {
    const Result<HookEntry> entry = readHookEntry(document, setting, site);
    if (!entry) {
        return failure(entry.error());
    }
    if (entry->isCurrent) {
        return document;
    }
    // A group that holds the user's hooks too keeps its matcher, so ours leaves it if that is narrower.
    const auto mustGo = [&](const std::vector<HookNodes>& hooks) {
        return hooks.size() > 1 ||
               (hooks.size() == 1 && !hooks[0].hasItemToItself() && !isForEveryTool(hooks[0], site));
    };
    std::vector<HookNodes> hooks = ourHooksIn(document, site);
    for (; mustGo(hooks) && !document.problem(); hooks = ourHooksIn(document, site)) {
        removeHookNodes(document, hooks.back());
    }
    if (hooks.empty()) {
        appendHookItem(document, site, hookItem(setting, site));
    } else if (hooks.front().hasItemToItself()) {
        replaceValue(document, *hooks.front().item, hookItem(setting, site));
    } else {
        replaceValue(document, *hooks.front().handler, hookHandler(setting, site));
    }
    addMissingVersion(document, site);
    return withoutProblem(std::move(document), site);
}

Result<Document> takeOutHookEntry(Document document, const HookSite& site, const Document* former) {
    std::vector<HookNodes> hooks = ourHooksIn(document, site);
    if (hooks.empty()) {
        return document;
    }
    for (; !hooks.empty() && !document.problem(); hooks = ourHooksIn(document, site)) {
        removeHookNodes(document, hooks.back());
    }
    const HookSettingsShape& shape = settingsShapeOf(site);
    tidyContainer(document, hookListPath(site), former);
    tidyContainer(document, {"hooks"}, former);
    // Hooks that the user has added since need the version too.
    const auto isAsFormer = [&] {
        const Node* now = document.find({"hooks"});
        const Node* was = former->find({"hooks"});
        return now == nullptr ||
               (was != nullptr && document.sourceOf(now->span) == former->sourceOf(was->span));
    };
    if (const Node* version = document.find({"version"});
        version != nullptr && !shape.hasGroups() && former != nullptr &&
        former->find({"version"}) == nullptr && isAsFormer()) {
        removeValue(document, document.root(), *version);
    }
    tidyContainer(document, {}, former);
    return withoutProblem(std::move(document), site);
}

} // namespace toolsluice::clients
