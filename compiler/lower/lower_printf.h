// Turns calls of printf into calls of the driver's print service.
#pragma once

#include "compiler/job/job.h"

// Needs a retargeted module. Each call's values go into a private buffer, as contracts/printf_values.h lays them out.
void lower_printf(Job *job);
