// The message catalogue. All text for people is written in English and passed through `tr`.
// Translations are the .po files in translations/, compiled in.
#pragma once

#include "base/common.h"

typedef enum { LANGUAGE_ENGLISH, LANGUAGE_PORTUGUESE, LANGUAGE_COUNT } Language;

// Reads `en`, `pt`, `pt-BR` or a locale's name such as `pt_BR.UTF-8`.
bool language_parse(const char *name, Language *language);
// The language's BCP 47 tag: `en` or `pt-BR`.
const char *language_tag(Language language);

// The language belongs to the thread, and starts as English.
Language language_current(void);
void language_use(Language language);

const char *tr(const char *english) __attribute__((format_arg(1), returns_nonnull));
const char *tr_plural(const char *one, const char *many, int64_t count)
    __attribute__((format_arg(1), format_arg(2), returns_nonnull));

// Marks text in a table for translation. Whoever shows it calls `tr`.
#define TR_LATER(english) english
