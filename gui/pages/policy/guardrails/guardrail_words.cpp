#include "gui/pages/policy/guardrails/guardrail_words.h"

namespace toolsluice::gui {

GuardrailWords wordsFor(policy::GuardrailKind kind) {
    using Words = GuardrailWords;
    const std::array<Words, policy::guardrailKinds.size()> words{
        {{Words::tr("Files"), Words::tr("Any other file"), Words::tr("files"), "~/project/customers/"},
         {Words::tr("Changing files"), Words::tr("Any other change"), Words::tr("files to change"), ".git/"},
         {Words::tr("Commands"), Words::tr("Any other command"), Words::tr("commands"),
          Words::tr("npm test")},
         {Words::tr("SQL"), Words::tr("Any other statement"), Words::tr("SQL"), {}},
         {Words::tr("Sites"), Words::tr("Any other site"), Words::tr("URLs"), "example.com"},
         {Words::tr("Repositories"), Words::tr("Any other repository"), Words::tr("repositories"),
          "owner/name"},
         {Words::tr("Changing branches"), Words::tr("Any other branch"), Words::tr("branches"), "release"},
         {Words::tr("Recipients"), Words::tr("Anyone else"), Words::tr("recipients"), "*@example.com"}}};
    return words.at(static_cast<std::size_t>(kind));
}

QString labelOf(policy::Answer answer) {
    return QStringList{GuardrailWords::tr("Allow"), GuardrailWords::tr("Ask"), GuardrailWords::tr("Deny")}.at(
        static_cast<qsizetype>(answer));
}

Tone toneOf(policy::Answer answer) {
    return std::array{Tone::Good, Tone::Warning, Tone::Danger}.at(static_cast<std::size_t>(answer));
}

QString labelOf(effects::Role role) {
    using Words = GuardrailWords;
    return QStringList{Words::tr("A file to read"),
                       Words::tr("A file to change"),
                       Words::tr("The working folder"),
                       Words::tr("A command"),
                       Words::tr("SQL"),
                       Words::tr("A URL"),
                       Words::tr("A repository"),
                       Words::tr("A repository's owner"),
                       Words::tr("A branch to change"),
                       Words::tr("A recipient"),
                       Words::tr("A patch that names files"),
                       Words::tr("Text with links to open"),
                       Words::tr("Plain content")}
        .at(static_cast<qsizetype>(role));
}

QString verbOf(effects::EffectKind kind) {
    using Words = GuardrailWords;
    return QStringList{Words::tr("Reads"),  Words::tr("Changes"), Words::tr("Runs"),
                       Words::tr("SQL"),    Words::tr("Reaches"), Words::tr("Repository"),
                       Words::tr("Branch"), Words::tr("Sends to")}
        .at(static_cast<qsizetype>(kind));
}

} // namespace toolsluice::gui
