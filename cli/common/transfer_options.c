#include "cli/common/transfer_options.h"

#include "base/time/instant.h"

// Transfers mostly wait, and hosts tolerate about this many from one user.
enum { USUAL_TRANSFERS = 8, MOST_TRANSFERS = 64 };
enum { USUAL_MEBIBYTES = 200, MOST_MEBIBYTES = 100 * 1000, USUAL_RETRIES = 2, MOST_RETRIES = 8 };

TransferLimits option_transfer_limits(Invocation *invocation) {
    TransferLimits limits = {.jobs = USUAL_TRANSFERS};
    if (option_flag(invocation, "jobs"))
        limits.jobs = int_min(option_jobs(invocation), MOST_TRANSFERS);
    limits.seconds = option_int(invocation, "timeout", (Range){1, DAY}, MINUTE);
    limits.mebibytes =
        option_int(invocation, "max-size", (Range){1, MOST_MEBIBYTES}, USUAL_MEBIBYTES);
    limits.retries = option_int(invocation, "retries", (Range){0, MOST_RETRIES}, USUAL_RETRIES);
    return limits;
}
