#pragma once

#include "core/effects/effect.h"
#include "core/effects/syntax.h"

namespace toolsluice::effects {

/// Each command in a shell line, followed by the files, hosts, repositories and branches that it names.
///
/// A file's text is the path as the program gets it, with the line's `cd` folded in. It starts with "~" only
/// where the shell puts the home folder; `file.paths` is left empty. A host's text is a URL, or a host with
/// or without a port. A line or a program that cannot be read gives an unclear Command, Write, Host and
/// Branch, since it may do anything.
Effects readCommandLine(QStringView line, Syntax syntax = {});

/// The same for a program and its arguments that no shell reads.
Effects readCommandWords(const QStringList& words);

/// Quotes `word`, if need be, so that a shell reads it back as one word. For the shells of Windows, a word
/// that is not plain makes the line unclear.
QString quotedWord(const QString& word, ShellDialect shell = ShellDialect::Posix);

/// Nothing unless it is a shell that is known, by its name or its usual path.
std::optional<ShellDialect> dialectOfShell(const QString& shell);

} // namespace toolsluice::effects
