// Why a loader that works does not list a driver that works.
#pragma once

// Follows the loader's steps, and reports at least one problem.
void explain_absence(void);
