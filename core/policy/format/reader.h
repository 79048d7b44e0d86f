#pragma once

#include "core/base/result.h"
#include "core/json/jsonc.h"
#include "core/policy/model/policy.h"

namespace toolsluice::policy {

constexpr qint64 maxPolicyBytes = qint64{16} * 1024 * 1024;

using jsonc::locatePointers;
using jsonc::TextPosition;

/// An error or a note about one place in a document.
struct Diagnostic {
    TextPosition position;
    /// A JSON Pointer into the document as written.
    QString pointer;
    /// Whole sentences, which suggest the closest valid word if there is one.
    QString message;

    /// "LINE:COLUMN"
    QString place() const;
    /// The pointer and the message.
    QString text() const;
    /// As in `3:5: /tools/a/denyif: Unknown key "denyif". Did you mean "deny_if"?`
    QString toString() const;
};

struct ReadPolicy {
    Policy policy;
    /// These name the shorthands that were converted.
    std::vector<Diagnostic> notes;
};

struct ReadErrors {
    /// In the order of the text; never empty.
    std::vector<Diagnostic> all;
    /// The first few, a line each.
    QString message;
};

using ReadResult = tl::expected<ReadPolicy, ReadErrors>;

/// Reads a file's bytes in any encoding that editors save.
ReadResult readPolicy(QByteArrayView bytes);
ReadResult readPolicyText(const QString& text);

} // namespace toolsluice::policy
