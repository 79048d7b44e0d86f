#pragma once

#include "core/effects/commands/command.h"

// What a few commands print, where another command takes that for its words.
namespace toolsluice::effects {

struct KnownOutput {
    enum class Kind {
        /// Exactly the one word.
        Path,
        /// The one word, or nothing if the command fails.
        Checkout,
        /// Paths that match the words, one a line.
        Listing,
        /// Names of commits in hexadecimal.
        Commits,
    };

    Kind kind = Kind::Path;
    CommandWords words;
};

/// Null if it is not known. `input` is what is piped into the command, and may be null.
std::shared_ptr<const KnownOutput> outputOf(const Command& command,
                                            const std::shared_ptr<const KnownOutput>& input);

/// Puts the paths that `find` finds, or that `xargs` reads from `input`, into the commands that they start.
void fillInListedPaths(Command& command, const KnownOutput* input);

} // namespace toolsluice::effects
