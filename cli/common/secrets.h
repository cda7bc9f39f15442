#pragma once

#include "base/messages/findings.h"

// Unguessable hexadecimal text, for a seed. NULL after an error.
const char *secret_new(Findings *findings, int bytes);
