// Puts the files that a captured source included where any driver's compiler will find them, for the time of one build.
#pragma once

#include "tools/weftcl/capture_file.h"

typedef struct IncludeTree {
    char *root; // a temporary folder, or NULL if the step included nothing
    int earlier_folder;
} IncludeTree;

// Writes the step's files, and changes the current folder. NULL, or why it failed. Either way, leave it afterwards.
const char *enter_include_tree(IncludeTree *tree, const Step *step);
void leave_include_tree(IncludeTree *tree);

// These make absolute paths lead into the tree, in the step's options or in one of its texts.
const char *relocated_options(const Step *step);
ByteSpan relocated_text(const Step *step, ByteSpan source);
