#include "checker/gpu/divergence/carry.h"

// The latest earlier step of the same stack entry: the one before, or the branch that this joins.
static int last_with_same_mask(WarpSteps steps, int step) {
    const LaneMask mask = steps.items[step]->top.mask;
    for (int i = step - 1;
         i >= 0 && (steps.items[i]->top.mask == mask || (steps.items[i]->top.mask & mask) != mask);
         i--)
        if (steps.items[i]->top.mask == mask)
            return i;
    return GPU_NONE;
}

// The branch of which the step's entry is one side.
static int branch_of(WarpSteps steps, int step) {
    const LaneMask mask = steps.items[step]->top.mask;
    int i = step - 1;
    while (i >= 0 && (steps.items[i]->top.mask & mask) != mask)
        i--;
    return i;
}

// The mask as the student has it, or the right one where they give none.
static LaneMask own_mask(const MaskAlignment *alignment, int step) {
    const MaskRow *row = alignment->rows[step];
    const Executed *right = alignment->steps.items[step];
    return row && row->has_mask && right->active == right->top.mask ? row->mask : right->top.mask;
}

bool mask_is_carried(const MaskAlignment *alignment, int step) {
    const WarpSteps steps = alignment->steps;
    const Executed *right = steps.items[step];
    const LaneMask written = alignment->rows[step]->mask;
    const int same = last_with_same_mask(steps, step);
    if (same != GPU_NONE && right->active == right->top.mask)
        return written == own_mask(alignment, same);
    const int parent = same != GPU_NONE ? same : branch_of(steps, step);
    if (parent == GPU_NONE || !written)
        return false;
    const LaneMask own = own_mask(alignment, parent);
    if (same == GPU_NONE && parent < step - 1)
        return written == (own & ~own_mask(alignment, parent + 1));
    // Only the lanes that were wrong before the choice may be wrong after it.
    const LaneMask slipped = own ^ steps.items[parent]->top.mask;
    return !(written & ~own) && !((written ^ right->active) & ~slipped);
}

bool join_is_carried(const MaskAlignment *alignment, int step) {
    const int join = alignment->steps.items[step]->top.join;
    for (int i = step - 1; i >= 0; i--)
        if (alignment->rows[i] && alignment->steps.items[i]->top.join == join)
            return alignment->rows[i]->join == alignment->rows[step]->join;
    return false;
}

bool depth_is_carried(const MaskAlignment *alignment, int step) {
    int i = step - 1;
    while (i >= 0 && !alignment->rows[i])
        i--;
    if (i < 0)
        return false;
    const int own = alignment->rows[step]->depth;
    if (own == GPU_NONE)
        return alignment->rows[i]->depth == GPU_NONE && !step_tests_stack(alignment->steps, step);
    return own - alignment->rows[i]->depth ==
           alignment->steps.items[step]->depth - alignment->steps.items[i]->depth;
}

bool step_tests_mask(WarpSteps steps, int step) {
    return steps.items[step]->active != steps.items[step]->top.mask ||
           (step > 0 && last_with_same_mask(steps, step) == GPU_NONE);
}

bool step_tests_stack(WarpSteps steps, int step) {
    return step > 0 && steps.items[step]->top.mask != steps.items[step - 1]->top.mask;
}
