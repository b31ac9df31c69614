// Explains, for `weftcl doctor`, why an ICD loader that works does not list WeftCL.
#pragma once

// Follows the loader's steps, and reports at least one problem.
void explain_absence(void);
