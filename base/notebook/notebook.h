// Jupyter's .ipynb (nbformat 4), as Colab and Jupyter save it. Outputs are never looked at.
#pragma once

#include "base/messages/findings.h"

typedef struct {
    // Counted from 1, over cells of every type.
    int number;
    bool is_code;
    // Decoded, as decode_text leaves it.
    const char *text;
    // Its tags, and its id if it has one.
    StringList labels;
} NotebookCell;

typedef LIST(NotebookCell) NotebookCells;

// Whether the bytes look like a notebook, whatever their name.
bool notebook_has_signature(Bytes bytes);

// The cells that are not blank. Their text together may have `limit` bytes; a cell that does not
// fit is left out, with a warning. Returns false after an error.
bool notebook_read(Findings *findings, const char *name, Bytes bytes, size_t limit,
                   NotebookCells *cells);
