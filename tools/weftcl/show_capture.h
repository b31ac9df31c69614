// Prints what a capture holds, without running it.
#pragma once

#include "tools/weftcl/capture_file.h"

void show_capture(const char *path, const Capture *capture);
// NULL, or why there is no source.
const char *show_source(const Capture *capture);
