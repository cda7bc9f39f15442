// Reading JSON that pipegrade itself wrote.
#pragma once

#include "base/json/json.h"

// NULL if it is not JSON. The caller owns it.
json_t *json_parse(Bytes bytes);
// A copy of the text under `key`; NULL if there is none, or no object.
const char *json_get_text(Arena *arena, const json_t *object, const char *key);
