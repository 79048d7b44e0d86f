#include "core/policy/eval/arguments.h"

#include "core/base/text.h"
#include "core/json/json.h"

namespace toolsluice::policy {

namespace {

/// Qt's case folding maps one character to one, so go through upper case to make ß equal ss.
QString foldedKey(const QString& key) {
    return key.toLower().toUpper().toCaseFolded();
}

/// Extends a pointer by one segment for as long as it lives.
class PointerStep {
public:
    PointerStep(std::string& pointer, std::string_view key) : m_pointer(pointer), m_length(pointer.size()) {
        pointer += '/';
        pointer += pointerSegment(toQString(QByteArrayView(key.data(), std::ssize(key)))).toStdString();
    }
    ~PointerStep() { m_pointer.resize(m_length); }
    Q_DISABLE_COPY_MOVE(PointerStep)

private:
    std::string& m_pointer;
    std::size_t m_length;
};

} // namespace

class Arguments::Walk {
public:
    Walk(const std::set<std::string>& redacted, const QStringList& segments, const Visitor& visitor,
         Keys keys)
        : m_redacted(redacted), m_segments(segments), m_visitor(visitor), m_keys(keys) {}

    void follow(const Json& value, qsizetype step) {
        if (step == m_segments.size()) {
            arrive(value);
        } else if (m_redacted.contains(m_pointer)) {
            stop({Truth::Unknown, {}});
        } else if (value.is_null()) {
            m_visitor({.pointer = m_pointer});
        } else if (m_segments[step] == "**") {
            visitStrings(value);
        } else if (m_segments[step] == "*") {
            followItems(value, step);
        } else {
            followKey(value, step);
        }
    }

private:
    void arrive(const Json& value) {
        m_visitor({.value = &value, .isRedacted = isRedactedWithin(), .pointer = m_pointer});
    }

    void stop(Outcome problem) { m_visitor({.problem = std::move(problem), .pointer = m_pointer}); }

    bool isRedactedWithin() const {
        if (m_redacted.empty()) {
            return false;
        }
        const std::string inside = m_pointer + '/';
        const auto next = m_redacted.lower_bound(inside);
        return m_redacted.contains(m_pointer) || (next != m_redacted.end() && next->starts_with(inside));
    }

    void followItems(const Json& value, qsizetype step) {
        if (!value.is_array()) {
            stop(unclear("must be an array"));
            return;
        }
        for (std::size_t i = 0; i < value.size(); ++i) {
            const PointerStep item(m_pointer, std::to_string(i));
            follow(value[i], step + 1);
        }
    }

    void followKey(const Json& value, qsizetype step) {
        if (!value.is_object()) {
            stop(unclear("must be an object"));
            return;
        }
        const std::string key = m_segments[step].toStdString();
        const QString folded = foldedKey(m_segments[step]);
        const Json* found = nullptr;
        for (const auto& [name, member] : value.get_ref<const Json::object_t&>()) {
            if (name == key) {
                found = &member;
            } else if (foldedKey(toQString(name)) == folded) {
                const PointerStep otherCase(m_pointer, name);
                stop(unclear(
                    QString(R"(must be spelt "%1", in exactly that letter case)").arg(m_segments[step])));
                return;
            }
        }
        const PointerStep member(m_pointer, key);
        if (found) {
            follow(*found, step + 1);
        } else if (m_redacted.contains(m_pointer)) {
            stop({Truth::Unknown, {}});
        } else {
            m_visitor({.pointer = m_pointer});
        }
    }

    void visitStrings(const Json& value) {
        if (m_redacted.contains(m_pointer)) {
            stop({Truth::Unknown, {}});
        } else if (value.is_string()) {
            arrive(value);
        } else if (value.is_structured()) {
            for (const auto& item : value.items()) {
                if (m_keys == Keys::Visit && value.is_object()) {
                    const Json key(item.key());
                    m_visitor({.value = &key, .pointer = m_pointer});
                }
                const PointerStep inner(m_pointer, item.key());
                visitStrings(item.value());
            }
        }
    }

    const std::set<std::string>& m_redacted;
    const QStringList& m_segments;
    const Visitor& m_visitor;
    Keys m_keys;
    std::string m_pointer;
};

Arguments::Arguments(const Json* root, const QStringList& redacted) : m_root(root) {
    for (const QString& pointer : redacted) {
        m_redacted.insert(pointer.toStdString());
    }
}

void Arguments::visit(const ArgumentPath& path, const Visitor& visitor, Keys keys) const {
    static const Json noArguments = Json::object();
    Walk(m_redacted, path.segments, visitor, keys).follow(m_root ? *m_root : noArguments, 0);
}

} // namespace toolsluice::policy
