#pragma once

#include "core/effects/commands/invocation.h"
#include "core/effects/effect.h"

namespace toolsluice::effects {

/// A folder that the shell may be in, as a path from the one in which it started.
struct ShellBase {
    QString path;
    bool isKnown = true;

    bool operator==(const ShellBase&) const = default;
};

using ShellBases = QList<ShellBase>;

/// Where `cd folder` leads from each of `bases`. `current` is what `$PWD` may be.
ShellBases movedBases(const ShellBases& bases, const CommandWord& folder, const ShellBases& current,
                      Syntax syntax);
/// Too many become one that is not known.
ShellBases unitedBases(ShellBases some, const ShellBases& others);

/// The effects of one line, up to the limits.
class EffectList {
public:
    static constexpr std::size_t maxEffects = 4096;

    explicit EffectList(Syntax lineSyntax) : syntax(lineSyntax) {}

    void add(Effect effect);
    /// Counts characters that were made or read again.
    void spend(qsizetype characters) { m_budget -= characters; }
    bool isFull() const { return effects.size() >= maxEffects || m_budget < 0; }

    /// Of the outermost line.
    Syntax syntax;
    Effects effects;

private:
    qsizetype m_budget = 8 * detect::shell::maxLength;
};

/// Adds the files, hosts, repositories and branches that items name.
class NamedThings {
public:
    NamedThings(EffectList& list, const ShellBases& bases) : m_list(list), m_current(bases), m_bases(bases) {}

    void addAll(const Invocation& call);
    void add(const Item& item);
    /// After a flag such as `git -C`.
    const ShellBases& bases() const { return m_bases; }

    /// Such as /dev/null.
    static bool isNoFile(const CommandWord& path);
    static bool isConnection(const CommandWord& path);

    /// It writes to a disk or another device.
    bool writesDevice = false;
    /// It writes to a path that may be a device.
    bool mayWriteDevice = false;

private:
    void addFile(const Item& item, const CommandWord& path, EffectKind kind, Reach reach = Reach::Itself);
    void addPossible(const CommandWord& word);
    void addPatch(const CommandWord& patch);
    void addRevision(const Item& item);
    void addData(const Item& item);
    void addUrl(const Item& item);
    void addHost(const CommandWord& host);
    void addRemote(const Item& item);
    void addRepo(const Item& item);
    void addCopies(const Invocation& call, const Item& destination);

    EffectList& m_list;
    ShellBases m_current;
    ShellBases m_bases;
};

} // namespace toolsluice::effects
