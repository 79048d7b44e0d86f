#pragma once

#include "core/json/jsonc.h"
