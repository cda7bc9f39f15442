// The files that let a student's repository check itself: the checker, and the workflows that run
// it on each push.
#pragma once

#include "base/yaml/fields.h"

typedef enum { CHECKER_BUNDLED, CHECKER_NONE, CHECKER_FROM_GIT } CheckerSource;

typedef struct {
    CheckerSource checker;
    // For CHECKER_FROM_GIT: pipegrade's own repository, and the tag or commit to build.
    const char *url;
    const char *ref;
    bool on_github;
    bool on_gitlab;
} CiSettings;

// Reads a set's `checker` and `ci`.
CiSettings ci_read_settings(Fields set);

typedef struct {
    // From the student's folder.
    const char *path;
    Bytes bytes;
    bool is_executable;
} CiFile;

typedef LIST(CiFile) CiFiles;

bool ci_file_write(Findings *findings, const char *path, const CiFile *file);

// They are the same for every student of a set.
CiFiles ci_files(Arena *arena, const CiSettings *settings, const char *name, const char *subfolder);

// The static pipegrade-check of this build, gzipped, and its path in a student's folder.
Bytes ci_bundled_checker(void);
extern const char CI_BUNDLE_PATH[];
