// What can go wrong while a kernel runs. All but a race stop it.
#pragma once

#include "sim/gpu/machine/warp.h"

void fault_race(Device *device, const GpuArray *array, int index, Access earlier, Access later);
void fault_outside_array(Device *device, const GpuArray *array, int64_t index, Access access);
void fault_division_by_zero(Device *device, Access access);
// The thread of `absent` never reaches the barrier at its PC.
void fault_barrier(Device *device, Access absent);
