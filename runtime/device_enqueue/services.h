// The table of functions through which a running kernel's device-side enqueue built-ins call the driver.
#pragma once

#include "contracts/enqueue_abi.h"

extern const WeftEnqueueServices enqueue_services;
