#pragma once

#include "core/effects/commands/command_entry.h"
#include "core/effects/commands/invocation.h"

namespace toolsluice::effects {

struct Command {
    /// The program and its arguments. Empty for a bare assignment or redirect.
    CommandWords words;
    Invocation call;
    /// A program such as sudo that starts this one. An `allow` entry must match that one's words.
    std::shared_ptr<const Command> launcher;
    /// An assignment changes what it runs, or its output goes to a file. No `allow` entry matches it.
    bool isAltered = false;
    /// A here-document is its input, which its words do not show.
    bool readsDocument = false;
    /// What it runs is known, and reported as commands of their own.
    bool isWrapper = false;
    /// What no words can say: whether it runs piped text or a download, or overwrites a device.
    Match isDangerous = Match::No;
};

} // namespace toolsluice::effects
