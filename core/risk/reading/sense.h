#pragma once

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
    Nounlike,
    Leading,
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
    Record,
    Info,
    Showing,
    // Context.
    Money,
    Unpaid,
    Spends,
    Irreversible,
    Sql,
    ReadOnly,
    Mutation,
    Selector,
    CodeArgument,
    // Data flows.
    Private,
    Untrusted,
    Outbound,
    Address,
    // Grammar.
    Joiner,
    Filler,
    Article,
    LeadIn,
    Aside,
    Preposition,
    Negation,
    Neutral,
};

class Senses {
public:
    constexpr Senses() = default;
    constexpr Senses(std::initializer_list<Sense> senses) {
        for (const Sense sense : senses) {
            m_bits |= std::uint64_t{1} << static_cast<unsigned>(sense);
        }
    }

    constexpr bool has(Sense sense) const { return hasAny({sense}); }
    constexpr bool hasAny(Senses others) const { return (m_bits & others.m_bits) != 0; }
    constexpr bool isEmpty() const { return m_bits == 0; }
    constexpr void add(Senses others) { m_bits |= others.m_bits; }
    constexpr void remove(Senses others) { m_bits &= ~others.m_bits; }

private:
    std::uint64_t m_bits = 0;
};

constexpr Senses verbSenses{Sense::Read,    Sense::Derive, Sense::Write, Sense::Execute,
                            Sense::Destroy, Sense::Pay,    Sense::Vague};

} // namespace toolsluice::risk
