// Fetching from a path by copying its object files. libgit2's own way packs every object afresh,
// which takes ten times as long, and in 1.5 it breaks on the shallow clones that CI makes.
#pragma once

#include "checker/git/connection.h"

// The folder that holds all the objects of the connection's repository; NULL if there is no one
// such folder.
const char *local_objects(Connection *connection);
// Copies, never links, so that the owner cannot change what was collected.
bool local_copy(Connection *connection, const char *source, const char *target);
