#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>

namespace toolsluice::risk {

/// What a word can mean. resources/risk/README.md explains each, under the name that the vocabulary uses.
enum class Sense {
    // What a verb does when its object says nothing more.
    Read,
    Derive,
    Write,
    Execute,
    Destroy,
    Pay,
    Vague,
    // Verbs whose object can change that.
    Commit,
    Amend,
    Move,
    Trade,
    Start,
    Stop,
    Operate,
    Detach,
    Replace,
    Light,
    Query,
    Settle,
    Steer,
    Unfold,
    Probe,
    Assemble,
    Convert,
    Sweep,
    // How far a verb can be trusted.
    Nounlike,
    Leading,
    Fetching,
    Yielding,
    Question,
    // Objects.
    Deal,
    Asset,
    Runnable,
    Process,
    Surface,
    Link,
    File,
    Code,
    Lookup,
    Artefact,
    Case,
    Readable,
    Connection,
    Host,
    Record,
    Info,
    Showing,
    // Context.
    Money,
    Unpaid,
    Spends,
    Irreversible,
    Interface,
    Sql,
    Database,
    Searching,
    ReadOnly,
    Mutation,
    Selector,
    CodeArgument,
    Safeguard,
    Evaluated,
    Examining,
    Ambiguous,
    Enforced,
    Amount,
    Payee,
    Signing,
    Page,
    Authoring,
    // Data flows.
    Private,
    Untrusted,
    Outbound,
    Address,
    // Grammar.
    Joiner,
    Filler,
    Article,
    Determiner,
    Pronoun,
    LeadIn,
    Aside,
    Preposition,
    Negation,
    Foreign,
    Neutral,
};

class Senses {
public:
    constexpr Senses() = default;
    constexpr Senses(std::initializer_list<Sense> senses) {
        for (const Sense sense : senses) {
            const auto index = static_cast<std::size_t>(sense);
            m_bits.at(index / wordSize) |= std::uint64_t{1} << (index % wordSize);
        }
    }

    constexpr bool has(Sense sense) const { return hasAny({sense}); }
    constexpr bool hasAny(Senses others) const {
        return ((m_bits[0] & others.m_bits[0]) | (m_bits[1] & others.m_bits[1])) != 0;
    }
    constexpr bool isEmpty() const { return !hasAny(*this); }
    constexpr void add(Senses others) {
        m_bits = {m_bits[0] | others.m_bits[0], m_bits[1] | others.m_bits[1]};
    }
    constexpr void remove(Senses others) {
        m_bits = {m_bits[0] & ~others.m_bits[0], m_bits[1] & ~others.m_bits[1]};
    }

private:
    static constexpr std::size_t wordSize = 64;
    std::array<std::uint64_t, 2> m_bits{};
};

constexpr Senses verbSenses{Sense::Read,    Sense::Derive, Sense::Write, Sense::Execute,
                            Sense::Destroy, Sense::Pay,    Sense::Vague};

} // namespace toolsluice::risk
