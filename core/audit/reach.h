#pragma once

#include <QString>

#include <array>
#include <optional>

namespace toolsluice::audit {

/// A kind of thing that a server's tools can act on.
enum class Aspect {
    Files,
    /// Shell commands and other code.
    Commands,
    Sql,
    /// Hosts, repositories that are written to, and recipients.
    Destinations,
    /// Tools that delete, pay, merge, publish, deploy or change access, and those of which nothing is known.
    RiskyTools,
    /// Keys and passwords in what the tools return.
    Secrets,
};

inline constexpr std::array aspects{Aspect::Files,        Aspect::Commands,   Aspect::Sql,
                                    Aspect::Destinations, Aspect::RiskyTools, Aspect::Secrets};

/// How far calls get without a question. A wider extent compares higher.
enum class Extent {
    Denied,
    Asks,
    SelectOnly,
    Sandboxed,
    ListedOnly,
    OneFolder,
    ListedFolders,
    WithinRules,
    DeniedIfNew,
    AsksIfNew,
    Blocked,
    Masked,
    NoSecrets,

    UnnamedSecrets,
    /// Of a client's own tools.
    LeftToClient,
    FoldersWithSecrets,
    AddsData,
    Anywhere,
    PartlyMasked,
    NotMasked,
    NotKnown,
    Broken,

    StartupFiles,
    AnyFile,
    ChangesData,
    AnySql,
    MostCommands,
    AnyCode,
    AnyCommand,
    Unasked,
    /// Some client reaches the server without the gateway, or its own tools without a hook.
    NotSeen,
};

enum class Grade { Good, Caution, Open };

Grade gradeOf(Extent extent);
/// A word or two, such as "One folder".
QString labelOf(Extent extent);
/// One sentence, for a tooltip.
QString meaningOf(Extent extent);
/// "Sends to"
QString titleOf(Aspect aspect);

/// The extent of each aspect. One that no tool acts on has none.
class Reach {
public:
    std::optional<Extent> operator[](Aspect aspect) const {
        return m_extents.at(static_cast<std::size_t>(aspect));
    }
    /// Keeps the wider of the two.
    void widen(Aspect aspect, std::optional<Extent> extent);
    void widen(const Reach& other);

    bool operator==(const Reach&) const = default;

private:
    std::array<std::optional<Extent>, aspects.size()> m_extents;
};

} // namespace toolsluice::audit
