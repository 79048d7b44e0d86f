#pragma once

#include "core/clients/text/document.h"
#include "core/json/json_fwd.h"

// Edits of a JSON document that put whole values in, laid out like their neighbours. The nodes must be the
// document's own.
namespace toolsluice::clients {

/// Adds a last item to an array, or a last member named `key` to an object.
void appendValue(Document& document, const Node& container, const QString& key, const Json& value);
void replaceValue(Document& document, const Node& node, const Json& value);
/// Takes out exactly what appendValue() put in, but for the white space inside a container that was empty.
void removeValue(Document& document, const Node& container, const Node& child);

/// Whether the order of keys, white space and comments are all that the two differ in.
bool holdsValue(const Document& document, const Node& node, const Json& value);
/// Whether a comment stands directly inside the object or array.
bool hasOwnComment(const Document& document, const Node& container);

} // namespace toolsluice::clients
