#pragma once

#ifdef TOOLSLUICE_NO_HTTP_SERVER
// No server then starts, so nothing makes one of these.
class QHttpServer {};
class QHttpServerResponder {};
#else
#include <QHttpServer>
#include <QHttpServerResponder>
#endif
