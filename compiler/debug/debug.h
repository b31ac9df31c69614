// The passes that make Clang's debug information true of native code. They do nothing to a module that has none.
#pragma once

#include "compiler/ir/build.h"
#include "compiler/job/job.h"

// For either executor.
void save_sources(Job *job);
void hide_kernel_stubs(Job *job);

// For the fast path.
void keep_line_tables(Job *job);
void attach_subprogram(Job *job);

// For the plain executor.
void note_moved_variables(Job *job);
void inline_accessors(Job *job);
void expose_return_values(Job *job);
void describe_work_item(Job *job);

static inline bool has_debug_information(const Job *job) { return job->options.has_debug_information; }
// Of LLVMMetadataRef, whose kind is an LLVMMetadataKind.
List debug_nodes_of_kind(Job *job, unsigned kind);
// What a function such as LLVMDIFileGetSource gives, as a string.
const char *debug_file_text(const char *(*get)(LLVMMetadataRef, unsigned *), LLVMMetadataRef file);

// The lines of a source that its #line directives give to the file `name`, each at its number. Null if there are none.
const char *unfold_lines(const char *source, const char *source_name, const char *name);
