#pragma once

#include "core/json/json.h"
#include "core/policy/eval/evaluate.h"
#include "core/policy/format/reader.h"
#include "tests/support/harness.h"
#include "tests/support/registry.h"
#include "tests/support/requoted.h"

// Policies and calls in these tests are written with ' for ", which keeps them short.
namespace toolsluice::test {

/// A document with `default: deny` and these further members.
inline QByteArray documentWith(const QByteArray& members) {
    return requoted("{'version': '1', 'default': 'deny', " + members + "}");
}

inline policy::Policy policyFrom(const QByteArray& text) {
    const policy::ReadResult read = policy::readPolicy(requoted(text));
    if (!read) {
        qFatal("The test's policy is invalid: %s", qPrintable(read.error().message));
    }
    return read->policy;
}

/// A document with these members is refused with one error, which contains `advice`.
inline void verifyOneError(const QByteArray& members, const QString& advice) {
    const policy::ReadResult read = policy::readPolicy(documentWith(members));
    QVERIFY(!read);
    VERIFY_CONTAINS(read.error().message, advice);
    QVERIFY2(!read.error().message.contains('\n'), qPrintable(read.error().message));
}

/// A policy whose one tool, "t", has these members.
inline policy::Policy policyForTool(const QByteArray& members) {
    return policyFrom(documentWith("'tools': {'t': {" + members + "}}"));
}

inline QByteArray ruleText(const QByteArray& path, const QByteArray& op, const QByteArray& value) {
    return "{'conditions': [{'path': 'args." + path + "', 'op': '" + op + "', 'value': " + value + "}]}";
}

inline policy::Decision callTool(const policy::Policy& policy, const QByteArray& arguments,
                                 const policy::EvaluationContext& context = {}) {
    const Json parsed = json(requoted(arguments));
    return policy::CompiledPolicy(policy).evaluate("t", &parsed, context);
}

} // namespace toolsluice::test
