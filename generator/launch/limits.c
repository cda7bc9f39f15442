#include "generator/launch/limits.h"

static void describe_registers(Document *document, const GpuLimits *gpu) {
    document_item(document,
                  tr("A multiprocessor has %d registers. A warp takes them for all its %d lanes, "
                     "even if it is not full."),
                  gpu->registers, gpu->warp_size);
    if (gpu->register_unit > 1)
        document_item(document, tr("A warp's registers are rounded up to a multiple of %d."),
                      gpu->register_unit);
    if (gpu->register_parts > 1)
        document_item(document,
                      tr("The register file has %d equal parts, and all the registers of one warp "
                         "lie in one part. A block's warps may lie in different parts."),
                      gpu->register_parts);
    if (gpu->register_parts % gpu->warp_group != 0)
        document_item(document,
                      tr("A block launches only if the registers would still do with its warps "
                         "rounded up to a multiple of %d."),
                      gpu->warp_group);
    if (gpu->most_registers_per_thread)
        document_item(document, tr("A thread may use at most %d registers."),
                      gpu->most_registers_per_thread);
}

static void describe_shared(Document *document, const GpuLimits *gpu) {
    if (gpu->shared)
        document_item(document, tr("A multiprocessor has %d bytes of shared memory."), gpu->shared);
    else
        document_item(document, "%s", tr("A multiprocessor never runs out of shared memory."));
    if (gpu->most_shared_per_block)
        document_item(document, tr("A block may ask for at most %d bytes of shared memory."),
                      gpu->most_shared_per_block);
    if (gpu->shared && gpu->shared_reserved)
        document_item(document, tr("The system reserves %d bytes more for each block."),
                      gpu->shared_reserved);
    if (gpu->shared && gpu->shared_unit > 1)
        document_item(
            document,
            tr("A block's shared memory, in all, is rounded up to a multiple of %d bytes."),
            gpu->shared_unit);
}

void gpu_limits_describe(Document *document, const GpuLimits *gpu) {
    document_item(
        document,
        tr("A warp has %d threads. A block has at most %d threads, and takes whole warps."),
        gpu->warp_size, gpu->most_threads_per_block);
    document_item(document,
                  tr("A multiprocessor holds at most %d blocks and %d threads (%d warps). A block "
                     "is resident whole or not at all."),
                  gpu->blocks, gpu->threads, gpu_most_warps(gpu));
    describe_registers(document, gpu);
    describe_shared(document, gpu);
}
