format: 1
kind: race
id: race
title: Repair a kernel that needs a barrier and an atomic
machine: {registers: 256}
blocks: 2
threads_per_block: 8
kernel: |
  __global__ void combine(int *in, int *total) {
      __shared__ int s[8];
      __shared__ int u[8];
      int t = threadIdx.x;
      int i = blockIdx.x * blockDim.x + t;
      s[t] = in[i] * 7;
      s[t] = s[t] * 7;
      s[t] = s[t] - 2;
      int a = s[(t + 7) % 8];
      __syncthreads();
      s[t] = s[t] + a;
      __syncthreads();
      u[t] = s[t] * s[t ^ 7];
      total[t % 2] += u[t];
  }
feedback: hint
language: en
points: 10
answer_file: race.cu
template: |
  __global__ void combine(int *in, int *total) {
      __shared__ int s[8];
      __shared__ int u[8];
      int t = threadIdx.x;
      int i = blockIdx.x * blockDim.x + t;
      s[t] = in[i] * 7;
      s[t] = s[t] * 7;
      s[t] = s[t] - 2;
      int a = s[(t + 7) % 8];
      __syncthreads();
      s[t] = s[t] + a;
      __syncthreads();
      u[t] = s[t] * s[t ^ 7];
      total[t % 2] += u[t];
  }
rubric:
  format: 1
  description: Each fault that is repaired counts, and a whole repair adds no needless barrier.
  criteria:
  - {id: repaired, weight: 70, metric: repaired}
  - {id: economy, weight: 30, metric: economy}
