#include "checker/answer/answer.h"

#include "base/limits.h"
#include "base/system/paths.h"
#include "base/text/decode.h"
#include "base/text/strings.h"

size_t answer_size_limit(const char *name) {
    const char *extension = path_extension(name);
    const bool is_container = text_equals_ignoring_case(extension, "ipynb") ||
                              text_equals_ignoring_case(extension, "xlsx");
    return is_container ? LIMIT_CONTAINER_BYTES : LIMIT_ANSWER_BYTES;
}

const Source *answer_read(Findings *findings, const Problem *problem, const char *name,
                          Bytes bytes) {
    (void)problem;
    Arena *arena = findings->arena;
    const Place file = place_whole(source_new(arena, name, ""));
    if (bytes.size > answer_size_limit(name)) {
        findings_error(findings, &CODE_TOO_LARGE, file,
                       tr("the file is larger than the limit of %d MiB"),
                       (int)(answer_size_limit(name) / MEBIBYTE));
        return NULL;
    }
    if (decode_is_binary(bytes)) {
        findings_error(findings, &CODE_SYNTAX, file, "%s",
                       tr("this is not a text file; save the answer as text or CSV"));
        return NULL;
    }
    return source_new(arena, name, decode_typography(arena, decode_text(arena, bytes)));
}

static const char *skip_layout(const char *text) {
    return text + strspn(text, " \t\n;,|\"");
}

bool answer_is_untouched(const Problem *problem, const char *text) {
    if (text_is_blank(text))
        return true;
    if (!problem->template)
        return false;
    const char *template = skip_layout(problem->template);
    for (text = skip_layout(text); *text && *text == *template; text = skip_layout(text + 1))
        template = skip_layout(template + 1);
    return *text == *template;
}
