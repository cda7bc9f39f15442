#include "base/json/read.h"

json_t *json_parse(Bytes bytes) {
    json_error_t error;
    json_t *value = json_loadb(bytes.data, bytes.size, 0, &error);
    if (!value && json_error_code(&error) == json_error_out_of_memory)
        memory_exhausted();
    return value;
}

const char *json_get_text(Arena *arena, const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? arena_string(arena, text) : NULL;
}
