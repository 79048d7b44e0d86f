#pragma once

#include "core/policy/eval/evaluate.h"
#include "core/policy/operators/truth.h"

// The operators that hold a string against a list of folders, hosts or commands.
namespace toolsluice::policy {

/// Each of these turns an item of the list into the form that is compared, or says why it cannot be one.
Result<QString> normaliseFolder(const QString& folder);
Result<QString> normaliseHost(const QString& host);
Result<QString> normaliseCommand(const QString& command);

/// The host of an http(s) URL, in the form that `host_in` compares; nothing where it would be unclear.
std::optional<QString> hostOfUrl(const QString& url);

Outcome judgePathWithin(const QString& path, const QStringList& folders, const PathResolver& resolve);
Outcome judgeHostIn(const QString& url, const QStringList& hosts);
Outcome judgeCommandIn(const QString& command, const QStringList& prefixes);

} // namespace toolsluice::policy
