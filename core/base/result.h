#pragma once

#include <QString>

// A dropped failure becomes a compiler warning. The library marks its own type only from version 1.2.
namespace tl {
template <class T, class E>
class [[nodiscard]] expected;
} // namespace tl

#include <tl/expected.hpp>

namespace toolsluice {

/// What code may branch on. It never reads an error's message.
enum class ErrorKind { Other, CorruptStore };

/// A failure, as a sentence that names the cause and can be shown to the user.
struct Error {
    QString message;
    ErrorKind kind = ErrorKind::Other;

    bool operator==(const Error&) const = default;
};

template <typename Value = void>
using Result = tl::expected<Value, Error>;

inline tl::unexpected<Error> failure(Error error) {
    return tl::unexpected<Error>(std::move(error));
}

inline tl::unexpected<Error> failure(QString message) {
    return failure(Error{std::move(message)});
}

} // namespace toolsluice
