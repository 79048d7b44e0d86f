#pragma once

#include "core/effects/commands/command_entry.h"
#include "core/policy/guardrails/path_entry.h"
#include "core/policy/model/guardrail.h"

namespace toolsluice::policy {

/// What an entry is held against: an effect and, if that is a file, one of its paths.
struct Subject {
    const effects::Effect& effect;
    const ComparedPath* path;
    Anchors& anchors;
};

/// The error says why that list of that guardrail cannot hold `text`, and what may have been meant.
Result<> checkEntry(GuardrailKind kind, Answer list, const QString& text);

/// One list of a guardrail, made ready to match.
class EntryList {
public:
    struct Hit {
        effects::Match match = effects::Match::No;
        /// The first entry that matches and is not taken back.
        qsizetype index = 0;
    };

    using Test = std::function<effects::Match(const Subject&)>;

    EntryList() = default;
    /// An entry that the reader would refuse, as in a half-typed draft, allows nothing and may deny anything.
    EntryList(GuardrailKind kind, Answer list, const QStringList& entries);

    Hit find(const Subject& subject) const;

private:
    struct Entry {
        Test test;
        bool takesBack = false;
    };

    std::vector<Entry> m_entries;
};

} // namespace toolsluice::policy
