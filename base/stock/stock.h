// The exercises, rubrics and translations that are compiled in, by their path in the source tree.
#pragma once

#include "base/common.h"

typedef struct {
    const char *path;
    Bytes bytes;
} StockFile;

// Sorted by path. The build writes them with scripts/embed.sh.
extern const StockFile STOCK_FILES[];
extern const int STOCK_FILE_COUNT;

const StockFile *stock_find(const char *path);
