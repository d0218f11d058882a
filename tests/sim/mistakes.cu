// Each scenario makes one mistake. tests/sim/test_advice.py says what the report must call it.
#include <thread>

#include "scenarios/scenario.h"

#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void unguarded(const float* a, const float* b, float* c) {
  const float left = a[INDEX];
  const float right = b[INDEX];
  c[INDEX] = left + right;
}
SCENARIO(no_guard) {
  Device<float> a(100), b(100), c(100);
  unguarded<<<2, 64>>>(a, b, c);
}

__global__ void clear(float* x, int last, int step) {
  const int i = INDEX;
  if (i <= last) x[i + step] = 0;
}
SCENARIO(guard_with_equals) { clear<<<2, 64>>>(Device<float>(100), 100, 0); }
SCENARIO(right_neighbour) { clear<<<2, 64>>>(Device<float>(100), 99, 1); }
SCENARIO(left_neighbour) { clear<<<2, 64>>>(Device<float>(100), 99, -1); }
SCENARIO(wrong_offset) { clear<<<2, 64>>>(Device<float>(100), 99, 50); }
SCENARIO(elements_for_bytes) {
  float *x, host[600] = {};
  cudaMalloc(&x, 600);
  cudaMemcpy(x, host, sizeof host, cudaMemcpyHostToDevice);
  clear<<<10, 64>>>(x, 599, 0);
  cudaMemcpy(host, x, sizeof host, cudaMemcpyDeviceToHost);
  cudaFree(x);
}

__global__ void stage(bool by_grid) {
  __shared__ int tile[32];
  tile[by_grid ? INDEX : threadIdx.x] = 1;
}
SCENARIO(grid_index_in_shared) { stage<<<2, 32>>>(true); }
SCENARIO(block_larger_than_tile) { stage<<<1, 64>>>(false); }

__global__ void mirror(int* x) {
  extern __shared__ int row[];
  row[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  x[threadIdx.x] = row[blockDim.x - 1 - threadIdx.x];
}
SCENARIO(shared_in_elements) { mirror<<<1, 64, 64>>>(Device<int>(64)); }

__global__ void halve(float* image, size_t step) { image[blockIdx.x * step + threadIdx.x] /= 2; }
struct Pitched {
  Pitched() { cudaMallocPitch(&image, &pitch, 400, 4); }
  ~Pitched() { cudaFree(image); }
  float* image;
  size_t pitch;
};
SCENARIO(stepped_by_width) {
  Pitched p;
  cudaMemset2D(p.image, p.pitch, 0, 400, 4);
  halve<<<4, 100>>>(p.image, 100);
}
SCENARIO(filled_flat) {
  Pitched p;
  cudaMemset(p.image, 0, 1600);
  halve<<<4, 100>>>(p.image, p.pitch / 4);
}
SCENARIO(pitched_and_never_filled) {
  Pitched p;
  halve<<<4, 100>>>(p.image, p.pitch / 4);
}
SCENARIO(pitch_as_elements) {
  Pitched p;
  cudaMemset2D(p.image, p.pitch, 0, 400, 4);
  halve<<<4, 100>>>(p.image, p.pitch);
}

__device__ int level;
SCENARIO(host_assigns_variable) { level = 3; }
SCENARIO(host_reads_variable) { EXPECT(level == 0); }

template <class Body>
__global__ void each(Body body) {
  body(threadIdx.x);
}
struct Scaler {
  void scale();
  void scale_host_array(float* data) {
    each<<<1, 4>>>([=] __device__(int i) { data[i] = 2; });
  }
  float *data, factor;
};
void Scaler::scale() {
  float* x = data;
  each<<<1, 4>>>([=] __device__(int i) {
    const float old = x[i];
    x[i] = old * factor;
  });
}
SCENARIO(lambda_uses_member) {
  Device<float> x(4);
  Scaler{x, 2}.scale();
}
SCENARIO(lambda_uses_host_array) {
  float host[4] = {};
  Scaler{nullptr, 2}.scale_host_array(host);
}

SCENARIO(memset_of_float) { cudaMemset(Device<float>(4), 1.5f, 16); }
SCENARIO(memset_of_large_number) { cudaMemsetAsync(Device<int>(4).data, 1000, 16); }
SCENARIO(memset_of_one_that_fails) {
  int* x;
  cudaMallocHost(&x, 16);
  cudaMemset(x, 1, 16);
  const bool is_wrong = x[0] != 1;
  cudaFreeHost(x);
  exit(is_wrong);
}
SCENARIO(memsets_that_are_meant) {
  Device<int> x(4);
  for (const int value : {0, 1, -1, 0xFF, 0x7F, 0x3F3F3F3F}) cudaMemset(x.data, value, 16);
  cudaMemset(x.data, 0.0f, 16);
}
SCENARIO(overlapping_copy) {
  Device<int> x(8);
  cudaMemcpy(x + 1, x, 28, cudaMemcpyDeviceToDevice);
}

__global__ void last_warp(int* out) {
  __shared__ int storage[64];
  const int t = threadIdx.x;
  storage[t] = t;
  __syncthreads();
  if (t < 32) {
    volatile int* s = storage;
    s[t] += s[t + 32];
    s[t] += s[t + 16];
    s[t] += s[t + 8];
    s[t] += s[t + 4];
    s[t] += s[t + 2];
    s[t] += s[t + 1];
  }
  if (t == 0) *out = storage[0];
}
SCENARIO(warp_in_lockstep) { last_warp<<<1, 64>>>(Device<int>(1)); }

__global__ void count(int* bins) { bins[threadIdx.x % 2] += 1 + threadIdx.x; }
SCENARIO(plain_counter) { count<<<1, 32>>>(Device<int>(2)); }

__global__ void two_tiles(int* out) {
  __shared__ int a[64], b[64];
  const int t = threadIdx.x;
  a[t] = t;
  b[t] = t;
  out[t] = a[(t + 1) % 64] + b[(t + 1) % 64];
}
SCENARIO(one_barrier_for_two_tiles) { two_tiles<<<1, 64>>>(Device<int>(64)); }

__global__ void split(int* out) {
  __shared__ int first;
  if (threadIdx.x < 32) __syncthreads();
  if (threadIdx.x == 0) first = 1;
  __syncthreads();
  out[threadIdx.x] = first;
}
SCENARIO(barrier_in_a_branch) { split<<<1, 64>>>(Device<int>(64)); }

__global__ void fill_both(int* a, int* b) {
  *a = 1;
  *b = 2;
}
SCENARIO(one_wait_for_two_results) {
  int *a, *b;
  cudaMallocManaged(&a, 4);
  cudaMallocManaged(&b, 4);
  fill_both<<<1, 1>>>(a, b);
  EXPECT(*a == 1);
  EXPECT(*b == 2);
  cudaFree(a);
  cudaFree(b);
}

__device__ int message, is_sent;
__global__ void pass_message(int* out, bool fences) {
  if (blockIdx.x == 0) {
    message = 7;
    __threadfence();
    atomicExch(&is_sent, 1);
    return;
  }
  while (!atomicAdd(&is_sent, 0)) {
  }
  if (fences) __threadfence();
  *out = message;
}
SCENARIO(reader_without_fence) { pass_message<<<2, 1>>>(Device<int>(1), false); }
SCENARIO(reader_with_fence) { pass_message<<<2, 1>>>(Device<int>(1), true); }

__global__ void reuse_after_all_have_read(int* x, int* arrived) {
  x[1 + blockIdx.x] = x[0];
  __threadfence();
  if (atomicAdd(arrived, 1) != gridDim.x - 1) return;
  __threadfence();
  x[0] = 1;
}
SCENARIO(many_readers) { reuse_after_all_have_read<<<4, 1>>>(Device<int>(5), Device<int>(1)); }

__global__ void reuse_within_lanes(int* x, unsigned mask) {
  x[1 + threadIdx.x] = x[0];
  __syncwarp(mask);
  if (threadIdx.x == 0) x[0] = 1;
}
__global__ void reuse_within_half(int* x) {
  if (threadIdx.x >= 16) return __syncwarp(0xFFFF0000);
  x[1 + threadIdx.x] = x[0];
  __syncwarp(0xFFFF);
  if (threadIdx.x == 0) x[0] = 1;
}
SCENARIO(readers_in_a_whole_warp) { reuse_within_lanes<<<1, 32>>>(Device<int>(33), ~0u); }
SCENARIO(readers_in_half_a_warp) { reuse_within_half<<<1, 32>>>(Device<int>(33)); }

struct Shape {
  __host__ __device__ virtual int corners() const { return 0; }
};
__global__ void count_corners(const Shape* shape, Shape copy, int* out) {
  *out = (shape ? shape : &copy)->corners();
}
SCENARIO(virtual_call_on_an_argument) { count_corners<<<1, 1>>>(nullptr, Shape(), Device<int>(1)); }

SCENARIO(failed_allocation) {
  float *x, *y, host[4] = {};
  cudaMalloc(&y, 16);
  cudaMalloc(&x, size_t{1} << 50);
  cudaMemcpy(x, host, 16, cudaMemcpyHostToDevice);
  clear<<<1, 4>>>(x, 3, 0);
  exit(1);
}
SCENARIO(freed_after_reset) {
  float* x;
  cudaMalloc(&x, 16);
  cudaFree(x);
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaDeviceReset();
  cudaStreamSynchronize(stream);
  cudaStreamDestroy(stream);
}

SCENARIO(two_host_threads) {
  cudaDeviceSynchronize();
  std::thread([] { cudaDeviceSynchronize(); }).join();
}
