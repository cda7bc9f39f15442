#include "base/text/utf8.h"

#include <string.h>

uint32_t utf8_next(const char **text) {
    static const uint32_t least_for_length[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)(*text)++;
    if (bytes[0] < 0x80)
        return bytes[0];
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4)
        return REPLACEMENT_CHARACTER;
    const int following = 1 + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    uint32_t point = bytes[0] & (0x3FU >> following);
    for (int i = 1; i <= following; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return REPLACEMENT_CHARACTER;
        point = point << 6 | (bytes[i] & 0x3FU);
    }
    if (point < least_for_length[following] || point > 0x10FFFF ||
        (point >= 0xD800 && point <= 0xDFFF))
        return REPLACEMENT_CHARACTER;
    *text += following;
    return point;
}

void utf8_add(Buffer *out, uint32_t point) {
    static const uint32_t lead[] = {0, 0xC0, 0xE0, 0xF0};
    const int following = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    buffer_add_char(out, (char)(lead[following] | point >> (6 * following)));
    for (int i = following - 1; i >= 0; i--)
        buffer_add_char(out, (char)(0x80 | (point >> (6 * i) & 0x3F)));
}

int utf8_count(const char *text, size_t bytes) {
    int count = 0;
    for (size_t i = 0; i < bytes; i++)
        count += (text[i] & 0xC0) != 0x80;
    return count;
}

int utf8_length(const char *text) {
    return utf8_count(text, strlen(text));
}
