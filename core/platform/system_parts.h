#pragma once

#include <QtGlobal>

// Each system has its own classes of these names. Only this folder uses them.
#ifdef Q_OS_WIN
#include "core/platform/windows/process_tree.h"
#include "core/platform/windows/standard_files.h"
#else
#include "core/platform/posix/process_tree.h"
#include "core/platform/posix/standard_files.h"
#endif
