// Built into every program, since tests start them with a bare environment and may drop their stderr.
// A report goes to a file, which `./dev sanitize` looks for.

// NOLINTBEGIN(readability-identifier-naming)

/// The small quarantine keeps freed memory from passing for growth.
extern "C" const char* __asan_default_options() {
    return "log_path='" TOOLSLUICE_REPORT_PREFIX "':quarantine_size_mb=8:malloc_context_size=12";
}

extern "C" const char* __ubsan_default_options() {
    return "log_path='" TOOLSLUICE_REPORT_PREFIX "':print_stacktrace=1";
}

extern "C" const char* __lsan_default_options() {
    return "print_suppressions=0";
}

/// Qt's network thread can end after OpenSSL has cleaned up at exit, which leaves that thread's state behind.
extern "C" const char* __lsan_default_suppressions() {
    return "leak:libcrypto.so\n";
}

// NOLINTEND(readability-identifier-naming)
