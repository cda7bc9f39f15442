#include "cli/common/secrets.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

const char *secret_new(Findings *findings, int bytes) {
    unsigned char *noise = NEW_ARRAY(findings->arena, unsigned char, bytes);
    if (getentropy(noise, (size_t)bytes) != 0) {
        findings_fail(findings, NOWHERE, tr("the system gives no random numbers: %s"),
                      strerror(errno));
        return NULL;
    }
    Buffer text = {.arena = findings->arena};
    for (int i = 0; i < bytes; i++)
        buffer_printf(&text, "%02x", noise[i]);
    return buffer_text(&text);
}
