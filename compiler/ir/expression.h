// Recognises and copies parameter expressions: short integer or address calculations that depend only on a function's
// parameters and on memory that never changes. A pass may compute such an expression anywhere in the function, or again
// for another work-item's ids.
#pragma once

#include "compiler/base/arena.h"
#include "compiler/ir/ir.h"

bool is_parameter_expression(Value value);
bool expression_uses(Value expression, Value parameter);
// A copy, with the map's values in place of its keys.
Value rebuild_expression(Builder b, Value expression, const Map *replacements);
