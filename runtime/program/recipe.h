// A module's recipe is the records of a capture that say how to make the module again on any driver: its source or
// SPIR-V, included files and options, or the recipes of all that was linked. Modules have one only while capturing.
#pragma once

#include "runtime/capture/writer.h"
#include "runtime/program/module.h"

// Gives a module in progress the recipe for the request that it came from. `inputs` are the modules that were linked,
// or the loaded binary. After a failure the module has no recipe.
void recipe_record(Module *module, const CompilerRequest *request, Module *const *inputs, const CompilerReply *reply);

// Writes the recipe of a finished or loaded module, or else its binary.
void recipe_write(CaptureWriter *writer, const Module *module);
