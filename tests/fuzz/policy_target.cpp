#include "core/policy/format/reader.h"
#include "core/policy/format/writer.h"
#include "tests/fuzz/targets.h"

namespace toolsluice::fuzz {

void fuzzPolicy(const QByteArray& input) {
    const policy::ReadResult read = policy::readPolicy(input);
    if (!read) {
        expect(!read.error().all.empty() && !read.error().message.isEmpty(), "a refusal names its cause");
        return;
    }
    const QByteArray written = policy::writePolicy(read->policy);
    const policy::ReadResult again = policy::readPolicy(written);
    expect(again.has_value(), "a written policy can be read");
    expect(policy::writePolicy(again->policy) == written, "saving a saved policy changes nothing");
}

} // namespace toolsluice::fuzz
