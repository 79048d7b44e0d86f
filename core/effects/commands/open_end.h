#pragma once

#include <QString>

namespace toolsluice::effects {

/// What may be done by a command whose first words are fixed, and whose others are not.
enum class OpenEnd {
    /// It only reads, whatever follows, as `ls` does.
    OnlyReads,
    /// It only reads as it stands, but not with every flag, as `git log`.
    MayChange,
    /// It names a task, such as `npm test`, or a program that is not known.
    SameTask,
    /// It names what it acts on, as `rm -rf out` does, and further words add to that.
    MoreTargets,
    /// It starts the command that follows, as `env` does. A guardrail judges that one on its own.
    Wraps,
    /// The further words choose what runs, as after `python`, `npm` or `sudo`.
    RunsAnything,
};

OpenEnd openEndOf(const QString& firstWords);

struct Form;

/// False if every use of the form only reads.
bool canChangeWithMoreWords(const Form& form);

} // namespace toolsluice::effects
