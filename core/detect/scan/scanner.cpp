#include "core/detect/scan/scanner.h"

#include "core/base/byte_search.h"
#include "core/detect/scan/assignments.h"
#include "core/detect/scan/escapes.h"
#include "core/detect/scan/hidden_text.h"
#include "core/detect/scan/label_values.h"
#include "core/detect/scan/marks.h"
#include "core/detect/scan/personal_data.h"
#include "core/detect/scan/private_keys.h"
#include "core/detect/scan/url_passwords.h"

#include <re2/re2.h>

namespace toolsluice::detect::scan {

namespace {

/// Each level costs a pass, so there is a limit. JSON this deep writes a quote with 4,095 backslashes.
constexpr int maxLevels = 12;
constexpr std::uint16_t maxShortSize = 256;

/// The sum over a short text counts its digits. A byte that needs decoding outweighs them all.
constexpr auto byteWeights = [] {
    std::array<std::uint16_t, 256> weights{};
    std::fill(&weights['0'], &weights['9' + 1], 1);
    for (const std::string_view bytes : {std::string_view("\\%"), hiddenTextStarts}) {
        for (const char c : bytes) {
            weights[static_cast<unsigned char>(c)] = maxShortSize + 1;
        }
    }
    return weights;
}();

} // namespace

std::string_view ScanRules::nameOf(Kind kind) const {
    return kind.finder == Finder::Pattern ? patterns[kind.index].name : nameOfBuiltIn(kind);
}

Scanner::Scanner(const ScanRules& rules) : m_rules(rules) {
    for (const std::string& secret : rules.knownSecrets) {
        m_minSearchedSize = std::min(m_minSearchedSize, secret.size());
    }
    if (!rules.patterns.empty()) {
        m_minSearchedSize = 1;
    }
}

Prospects Scanner::prospectsOf(std::string_view source) const {
    if (source.size() > maxShortSize) {
        return {};
    }
    std::uint32_t weight = 0;
    unsigned keywords = 0;
    std::uint32_t lastThree = 0;
    for (const char c : source) {
        const std::uint32_t byte = static_cast<unsigned char>(c);
        weight += byteWeights[byte];
        lastThree = (lastThree >> 8U) | (byte << 16U);
        keywords |= static_cast<unsigned>(m_keywords.mayStartKeyword(KeywordIndex::hashOf(lastThree)));
    }
    return {.decoding = weight > maxShortSize,
            .keywords = keywords != 0,
            .personalData = m_rules.findsPersonalData && weight >= minPersonalDigits,
            .searches = source.size() >= m_minSearchedSize};
}

bool Scanner::scan(std::string_view source, Encoding encoding, Prospects prospects,
                   const MemberName& member) {
    m_hits.clear();
    m_placedHits = 0;
    m_hiddenRuns = 0;
    m_sourceSize = source.size();
    m_decoded.reset(source);
    if (prospects.decoding) {
        if (encoding == Encoding::JsonString && !decodeJsonContent(m_decoded)) {
            return false;
        }
        m_hiddenRuns = m_rules.removesHiddenText ? removeHiddenText(m_decoded) : 0;
        // What is decoded may have anything.
        prospects = {};
    }

    const std::string_view text = m_decoded.text();
    if (m_rules.findsLabels && member.label != Label::None) {
        if (const auto start = secretIn(text, member.label, Form::Quoted)) {
            addHit(m_hits, {*start, text.size()}, {Finder::Label});
        }
    }
    scanLevel(std::array{Range{0, text.size()}}, prospects, member.text);
    for (int level = 0; level < maxLevels && prospects.decoding; ++level) {
        const std::vector<Range> changed = decodeNextLevel(m_decoded);
        prospects.decoding = !changed.empty();
        scanLevel(changed, prospects, member.text);
    }
    m_decoded.releaseText();

    if (!m_hits.empty()) {
        for (Hit& hit : m_hits) {
            hit.moveTo(m_decoded.withWholeEscapes(hit.range()));
        }
        mergeHits(m_hits, 0);
    }
    return true;
}

void Scanner::scanLevel(std::span<const Range> ranges, Prospects prospects, std::string_view key) {
    const std::string_view text = m_decoded.text();
    const std::size_t first = m_placedHits;
    m_finderResumes = {};
    m_shapeResumes.clear();
    for (const Range range : ranges) {
        if (prospects.keywords && (m_rules.findsShapes || m_rules.findsLabels)) {
            findByKeywords(range);
        }
        if (prospects.personalData && m_rules.findsPersonalData) {
            findPersonalData(text, range, key, m_hits);
        }
        if (range.size() >= m_minSearchedSize) {
            findOutsideMarks(range);
        }
    }
    if (m_hits.size() == first) {
        return;
    }
    dropExemptHits(first);
    mergeHits(m_hits, first);
    noteJsonNumbers(text, m_hits, first);
    DecodedText::Cursor cursor(m_decoded);
    for (std::size_t i = first; i < m_hits.size(); ++i) {
        m_hits[i].moveTo({cursor.sourceOf(m_hits[i].start), cursor.sourceOf(m_hits[i].end)});
    }
    mergeHits(m_hits, 0);
    m_placedHits = m_hits.size();
}

void Scanner::findByKeywords(Range range) {
    m_keywords.forEach(m_decoded.text(), range, [this](const Keyword& keyword, std::size_t at) {
        std::size_t& resumeAt = m_finderResumes[static_cast<std::size_t>(keyword.kind.finder)];
        if (at < resumeAt) {
            return;
        }
        if (const auto secret = secretAt(keyword, at)) {
            addHit(m_hits, *secret, keyword.kind);
            // A token of another shape may start inside this one and go on past its end.
            resumeAt = keyword.kind.finder == Finder::Shape ? 0 : std::max(resumeAt, secret->end);
        }
    });
}

std::optional<Range> Scanner::secretAt(const Keyword& keyword, std::size_t at) {
    const std::string_view text = m_decoded.text();
    const Range place{at, at + keyword.text.size()};
    const Finder finder = keyword.kind.finder;
    if (!(finder <= Finder::Shape ? m_rules.findsShapes : m_rules.findsLabels)) {
        return std::nullopt;
    }
    switch (finder) {
    case Finder::PrivateKey:
        return privateKeyAt(text, at, m_rules.suspicion);
    case Finder::Shape: {
        m_shapeResumes.resize(std::max<std::size_t>(m_shapeResumes.size(), keyword.kind.index + 1));
        std::size_t& resumeAt = m_shapeResumes[keyword.kind.index];
        return at < resumeAt ? std::nullopt
                             : shapes()[keyword.kind.index].match(text, place, m_rules.suspicion, resumeAt);
    }
    case Finder::UrlPassword:
        return urlPasswordAt(text, at);
    default:
        return labelledSecretAt(text, place, m_finderResumes[static_cast<std::size_t>(finder)]);
    }
}

/// A mark of an unknown kind is plain text, so that a secret cannot pass by dressing up as one.
void Scanner::findOutsideMarks(Range range) {
    const std::string_view text = m_decoded.text().substr(0, range.end);
    const auto search = [this](Range part) {
        findKnownSecrets(part);
        findPatterns(part);
    };
    for (auto mark = nextMark(text, range.start); mark; mark = nextMark(text, mark->range.end)) {
        if (std::ranges::binary_search(builtInNames(), mark->kind) ||
            std::ranges::count(m_rules.patterns, mark->kind, &UserPattern::name) > 0) {
            search({range.start, mark->range.start});
            range.start = mark->range.end;
        }
    }
    search(range);
}

void Scanner::findKnownSecrets(Range range) {
    const char* text = m_decoded.text().data();
    for (const std::string& secret : m_rules.knownSecrets) {
        for (std::size_t at = range.start;
             const char* found = findBytes({text + at, range.end - at}, secret);) {
            at = static_cast<std::size_t>(found - text) + secret.size();
            addHit(m_hits, {at - secret.size(), at}, {Finder::KnownSecret});
        }
    }
}

void Scanner::findPatterns(Range range) {
    const re2::StringPiece text(m_decoded.text().data(), m_decoded.text().size());
    for (std::size_t i = 0; i < m_rules.patterns.size(); ++i) {
        re2::StringPiece match;
        for (std::size_t at = range.start;
             at < range.end &&
             m_rules.patterns[i].compiled->Match(text, at, range.end, RE2::UNANCHORED, &match, 1);) {
            const auto start = static_cast<std::size_t>(match.data() - text.data());
            // checkPattern() has refused what can match empty text.
            at = start + match.size();
            addHit(m_hits, {start, at}, {Finder::Pattern, static_cast<std::uint16_t>(i)});
        }
    }
}

/// A token of an exempt kind stays even if it has a label.
void Scanner::dropExemptHits(std::size_t first) {
    if (m_rules.exemptKinds.empty()) {
        return;
    }
    auto kept = m_hits.begin() + static_cast<std::ptrdiff_t>(first);
    std::sort(kept, m_hits.end(), [](const Hit& a, const Hit& b) {
        return std::tie(a.start, a.finder) < std::tie(b.start, b.finder);
    });
    std::uint32_t exemptEnd = 0;
    for (auto hit = kept; hit != m_hits.end(); ++hit) {
        if (std::ranges::count(m_rules.exemptKinds, m_rules.nameOf(hit->kind())) > 0) {
            exemptEnd = std::max(exemptEnd, hit->end);
        } else if (hit->finder != Finder::Label || hit->end > exemptEnd) {
            *kept++ = *hit;
        }
    }
    m_hits.erase(kept, m_hits.end());
}

void Scanner::appendRedacted(QByteArray& out) const {
    std::size_t at = 0;
    for (const Hit& hit : m_hits) {
        m_decoded.appendSource({at, hit.start}, out);
        if (hit.isNumber) {
            out.append('0');
        } else {
            out.append(QByteArrayView(markStart))
                .append(QByteArrayView(m_rules.nameOf(hit.kind())))
                .append(']');
        }
        at = hit.end;
    }
    m_decoded.appendSource({at, m_sourceSize}, out);
}

} // namespace toolsluice::detect::scan
