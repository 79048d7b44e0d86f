#include "core/clients/outline.h"

#include <algorithm>

namespace toolsluice::clients {

const Node* Node::member(const QString& name) const {
    const auto found = std::find_if(children.rbegin(), children.rend(),
                                    [&](const Node& child) { return child.key == name; });
    return hasMembers() && found != children.rend() ? &*found : nullptr;
}

const Node* Node::find(const KeyPath& path) const {
    const Node* node = this;
    for (const QString& step : path) {
        node = node != nullptr ? node->member(step) : nullptr;
    }
    return node;
}

} // namespace toolsluice::clients
