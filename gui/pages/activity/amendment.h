#pragma once

#include "core/policy/learn/amend.h"
#include "core/store/log/log_row.h"

#include <QCoreApplication>

namespace toolsluice::gui {

/// An edit of a policy file, worked out from one logged call.
struct Amendment {
    Q_DECLARE_TR_FUNCTIONS(Amendment)

public:
    QString server;
    QString path;
    /// The file's bytes. The earlier ones keep their comments and layout.
    QByteArray before;
    QByteArray after;
    /// They quote strangers' text. Empty if the policy already says so.
    QStringList sentences;

    /// Reads the row's policy, so it is not for the GUI thread.
    static Result<Amendment> plan(const store::LogRow& row, const policy::AmendRequest& request);

    Amendment reversed() const { return {server, path, after, before, sentences}; }
    /// Refuses if the file no longer holds `before`.
    Result<> apply() const;
};

} // namespace toolsluice::gui
