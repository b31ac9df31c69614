// Integer and address expressions that rest on nothing but parameters and images' descriptions, and so can be computed
// anywhere.
#pragma once

#include "compiler/base/arena.h"
#include "compiler/ir/ir.h"

bool is_parameter_expression(Value value);
bool expression_uses(Value expression, Value parameter);
// A copy, with the map's values in place of its keys.
Value rebuild_expression(Builder b, Value expression, const Map *replacements);
