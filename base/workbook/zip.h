// Reading the members of a zip file piece by piece, under a budget of unpacked bytes.
#pragma once

#include "base/memory/list.h"
#include "base/memory/map.h"

typedef struct {
    Bytes bytes;
    // From each member's name, in lower case, to the offset of its entry in the directory.
    Map entries;
    // How many more bytes may be unpacked, from all members together.
    size_t budget;
} Zip;

typedef enum { UNPACK_DONE, UNPACK_ABSENT, UNPACK_DAMAGED, UNPACK_TOO_LARGE } UnpackOutcome;

// Takes the next piece of a member. Any outcome but UNPACK_DONE stops the unpacking.
typedef UnpackOutcome (*ZipSink)(void *context, const char *bytes, size_t size);

bool zip_has_signature(Bytes bytes);
// Returns false if there is no sound directory.
bool zip_open(Arena *arena, Bytes bytes, size_t budget, Zip *zip);
// `name` is in lower case.
bool zip_has(const Zip *zip, const char *name);
// As the directory declares it, which zip_unpack holds the member to; 0 if there is none.
size_t zip_unpacked_size(const Zip *zip, const char *name);
UnpackOutcome zip_unpack(Zip *zip, const char *name, ZipSink sink, void *context);
