__global__ void combine(int *in, int *total) {
    __shared__ int s[8];
    __shared__ int u[8];
    int t = threadIdx.x;
    int i = blockIdx.x * blockDim.x + t;
    s[t] = in[i] * 7;
    s[t] = s[t] * 7;
    s[t] = s[t] - 2;
    __syncthreads();
    int a = s[(t + 7) % 8];
    __syncthreads();
    s[t] = s[t] + a;
    __syncthreads();
    u[t] = s[t] * s[t ^ 7];
    atomicAdd(&total[t % 2], u[t]);
}
