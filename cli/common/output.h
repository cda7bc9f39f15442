// A command's one result, which goes to standard output or to the file that `--out` names.
#pragma once

#include "base/document/document.h"
#include "cli/common/command.h"

// Returns false after an error.
bool output_write(Invocation *invocation, const Buffer *text);

typedef enum { OUTPUT_TEXT, OUTPUT_MARKDOWN, OUTPUT_HTML } OutputFormat;

// The value of `--format`; by default, what the extension of `--out` says, or else text.
OutputFormat output_format(Invocation *invocation);
// The document must open with its title.
bool output_document(Invocation *invocation, OutputFormat format, const Document *document);
