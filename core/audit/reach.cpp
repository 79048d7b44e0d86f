#include "core/audit/reach.h"

namespace toolsluice::audit {

namespace {

struct ExtentWords {
    const char* label;
    const char* meaning;
};

const ExtentWords& wordsOf(Extent extent) {
    static constexpr std::array<ExtentWords, static_cast<std::size_t>(Extent::NotSeen) + 1> words{{
        {"Denied", "No such call is let through."},
        {"Asks", "Such calls wait for your approval, unless the policy lists them."},
        {"SELECT only", "Only statements that read run unasked. Others ask or are denied."},
        {"In a sandbox", "The server says that it runs them in a container or a sandbox."},
        {"Listed only", "Only what the policy lists is let through."},
        {"One folder", "Only one folder is open unasked, without its secret files."},
        {"Listed folders", "Only the listed folders are open unasked, without their secret files."},
        {"Within rules", "These tools run unasked only within the policy's rules and budgets."},
        {"Denied if new",
         "Once an agent has read untrusted content, a destination that you do not trust is denied."},
        {"Asks if new",
         "Once an agent has read untrusted content, a destination that you do not trust asks."},
        {"Blocked", "A result that holds a key or a password is withheld."},
        {"Masked", "Keys and passwords are replaced before the agent sees a result."},
        {"No secrets", "Any file that the server can open, except secret files and start-up files."},
        {"No named secrets", "A call cannot name a secret file, but a command such as grep -r can read one."},
        {"Client decides", "Such calls are left to the client's own prompts, except dangerous commands."},
        {"Secrets too", "Only some folders are open, but secret files in them can be read."},
        {"Adds data",
         "Statements that add rows or tables run unasked. Those that change or remove it do not."},
        {"Anywhere", "Calls can name any site, repository or recipient."},
        {"Partly masked", "Secrets are masked, except in the results of some tools or those of some kinds."},
        {"Not masked", "Keys and passwords in a result reach the agent as they are."},
        {"Not known", "The server's tools have not been listed yet."},
        {"Broken", "A policy cannot be read. Running clients keep its last good version."},
        {"Start-up files", "Files such as shell profiles and git hooks can be changed unasked."},
        {"Any file", "Any file that the server can open, secret files included."},
        {"Changes data", "Statements that change or remove data, or grant rights, run unasked."},
        {"Any SQL", "Every statement runs unasked, DROP TABLE included."},
        {"Most commands", "Some commands are stopped, but any other runs unasked."},
        {"Any code", "Code that the agent writes runs unasked."},
        {"Any command", "Every command runs unasked, rm -rf included."},
        {"Unasked", "Some of these tools run with no question and no rule."},
        {"Not seen", "A client's calls do not pass through Toolsluice, so no policy applies to them."},
    }};
    return words.at(static_cast<std::size_t>(extent));
}

} // namespace

Grade gradeOf(Extent extent) {
    if (extent <= Extent::NoSecrets) {
        return Grade::Good;
    }
    return extent <= Extent::Broken ? Grade::Caution : Grade::Open;
}

QString labelOf(Extent extent) {
    return wordsOf(extent).label;
}

QString meaningOf(Extent extent) {
    return wordsOf(extent).meaning;
}

QString titleOf(Aspect aspect) {
    constexpr std::array<const char*, aspects.size()> titles{"Files",    "Commands",    "SQL",
                                                             "Sends to", "Risky tools", "Secrets in results"};
    return titles.at(static_cast<std::size_t>(aspect));
}

void Reach::widen(Aspect aspect, std::optional<Extent> extent) {
    std::optional<Extent>& kept = m_extents.at(static_cast<std::size_t>(aspect));
    kept = std::max(kept, extent);
}

void Reach::widen(const Reach& other) {
    for (const Aspect aspect : aspects) {
        widen(aspect, other[aspect]);
    }
}

} // namespace toolsluice::audit
