#pragma once

#include "core/risk/badge.h"
#include "core/tool/tool.h"

#include <QStringList>

namespace toolsluice::risk {

/// How data can pass through a tool.
struct DataFlows {
    bool readsPrivateData = false;
    bool takesUntrustedContent = false;
    bool sendsDataOut = false;

    bool operator==(const DataFlows&) const = default;
};

/// `category` is the tool's badge, which the user may have overruled. Safe on any thread.
DataFlows dataFlowsOf(const Tool& tool, Category category);

struct ToolFlows {
    QString name;
    DataFlows flows;
};

/// Tools that together let planted text make the agent send private data away. No list is empty.
struct Exposure {
    QStringList privateReaders;
    QStringList untrustedReaders;
    QStringList senders;

    /// Plain text that names a few tools of each kind, and what to do.
    QString message() const;
};

/// Pass the tools that the policy lets through without asking.
std::optional<Exposure> findExposure(const std::vector<ToolFlows>& allowedTools);

} // namespace toolsluice::risk
