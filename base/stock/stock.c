#include "base/stock/stock.h"

#include <stdlib.h>
#include <string.h>

static int compare_path(const void *path, const void *file) {
    return strcmp(path, ((const StockFile *)file)->path);
}

const StockFile *stock_find(const char *path) {
    return bsearch(path, STOCK_FILES, (size_t)STOCK_FILE_COUNT, sizeof(StockFile), compare_path);
}
