// The one header that a test program includes. It defines tests with TEST and needs no main.
// `PROGRAM [PATTERN]` runs the tests whose names match a pattern such as 'copy_*'.
#pragma once

#include "tests/harness/host.h"
#include "tests/harness/opencl.h"
#include "tests/harness/runner.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
