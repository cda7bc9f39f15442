#include "base/system/paths.h"

#include "base/text/strings.h"

const char *path_join(Arena *arena, const char *folder, const char *name) {
    if (name[0] == '/' || !*folder || text_equals(folder, "."))
        return name;
    return arena_printf(arena, "%s%s%s", folder, text_ends_with(folder, "/") ? "" : "/", name);
}

const char *path_folder(Arena *arena, const char *path) {
    const char *slash = strrchr(path, '/');
    if (!slash)
        return ".";
    return slash == path ? "/" : arena_text(arena, path, (size_t)(slash - path));
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_stem(Arena *arena, const char *path) {
    const char *name = path_name(path);
    const char *dot = strrchr(name, '.');
    return dot && dot != name ? arena_text(arena, name, (size_t)(dot - name)) : name;
}

const char *path_extension(const char *path) {
    const char *name = path_name(path);
    const char *dot = strrchr(name, '.');
    return dot && dot != name ? dot + 1 : "";
}

bool path_is_safe_name(const char *name) {
    enum { MOST_BYTES = 120 };
    const size_t length = strlen(name);
    if (!length || length > MOST_BYTES || strchr(".- ", name[0]) || strchr(". ", name[length - 1]))
        return false;
    for (; *name; name++)
        if ((unsigned char)*name < ' ' || strchr("/\\:*?\"<>|\x7F", *name))
            return false;
    return true;
}
