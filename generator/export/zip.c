#include "generator/export/autograder.h"

#include <archive.h>
#include <archive_entry.h>

static la_ssize_t add_output(struct archive *zip, void *out, const void *bytes, size_t size) {
    (void)zip;
    buffer_add_bytes(out, bytes, size);
    return (la_ssize_t)size;
}

// Entries have no date, which a zip file shows as 1980.
static bool add_entry(struct archive *zip, const CiFile *file) {
    struct archive_entry *entry = archive_entry_new();
    if (!entry)
        return false;
    archive_entry_set_pathname(entry, file->path);
    archive_entry_set_size(entry, (la_int64_t)file->bytes.size);
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_entry_set_perm(entry, file->is_executable ? 0755 : 0644);
    const bool added = archive_write_header(zip, entry) == ARCHIVE_OK &&
                       archive_write_data(zip, file->bytes.data, file->bytes.size) >= 0;
    archive_entry_free(entry);
    return added;
}

// Names are ASCII and the output is in memory, so only memory can fail.
Bytes autograder_zip(Arena *arena, CiFiles files) {
    Buffer out = {.arena = arena};
    struct archive *zip = archive_write_new();
    bool written = zip && archive_write_set_format_zip(zip) == ARCHIVE_OK &&
                   archive_write_set_bytes_in_last_block(zip, 1) == ARCHIVE_OK &&
                   archive_write_open(zip, &out, NULL, add_output, NULL) == ARCHIVE_OK;
    EACH(file, files)
        written = written && add_entry(zip, file);
    if (archive_write_free(zip) != ARCHIVE_OK || !written)
        memory_exhausted();
    return buffer_bytes(&out);
}
