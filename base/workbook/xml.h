// Walking through one XML part of a workbook with expat, in bounded memory.
#pragma once

#include "base/workbook/zip.h"

// Names come without their namespace's prefix. `close` and `text` may be NULL.
typedef struct {
    void *context;
    void (*open)(void *context, const char *name, const char **attributes);
    void (*close)(void *context, const char *name);
    void (*text)(void *context, const char *text, size_t size);
} XmlVisitor;

UnpackOutcome xml_visit(Zip *zip, const char *part, XmlVisitor visitor);

// "" if the element has no such attribute.
const char *xml_attribute(const char **attributes, const char *name);
int xml_attribute_int(const char **attributes, const char *name, int fallback);
