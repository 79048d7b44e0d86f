#pragma once

#include <nlohmann/json_fwd.hpp>

#include <memory>

namespace toolsluice {

/// Keeps keys in the order read. Its own `==` minds that order and `[]` is linear: see json.h.
using Json = nlohmann::ordered_json;

/// An immutable JSON value that is cheap to copy and needs only the forward declaration.
class SharedJson {
public:
    /// Holds null.
    SharedJson();
    explicit SharedJson(Json value);
    /// `part` must lie inside `whole`, which it keeps alive.
    SharedJson(const SharedJson& whole, const Json& part) : m_value(whole.m_value, &part) {}

    const Json& operator*() const { return *m_value; }
    const Json* operator->() const { return m_value.get(); }

    bool operator==(const SharedJson& other) const;

private:
    std::shared_ptr<const Json> m_value;
};

} // namespace toolsluice
