// HEAD
#pragma once

#include "contracts/enqueue_abi.h"

extern const WeftEnqueueServices enqueue_services;
