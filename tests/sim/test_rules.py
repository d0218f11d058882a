"""What the simulator refuses and why, and programs of several files."""

import subprocess

import pytest

from tests.sim.simulate import simulate

# The mistake is on the second line. Each is followed by words of the message.
MISTAKES = {
    "host function in a kernel": (
        "int twice(int x) { return 2 * x; }\n__global__ void k(int* p) { *p = twice(1); }",
        "'twice' is a host function",
    ),
    "C library in a kernel": ("\n__global__ void k(int* p) { *p = rand(); }", "'rand' is a host"),
    "host member in a kernel": (
        "struct V { int norm1() { return 1; } };\n__global__ void k(V v) { v.norm1(); }",
        "member function 'norm1' is for the host",
    ),
    "host constructor in a kernel": (
        "struct Z { Z(float, float) {} };\n__global__ void k() { Z z(1, 2); }",
        "member function 'Z' is for the host",
    ),
    "cout in a kernel": (
        "#include <iostream>\n__global__ void k() { std::cout << 1; }",
        "Use printf",
    ),
    "throw in a kernel": ("\n__global__ void k() { throw 1; }", "no exceptions"),
    "kernel with no launch": ("__global__ void k() {}\nvoid f() { k(); }", "must be launched"),
    "launch of a function": ("void k() {}\nvoid f() { k<<<1, 1>>>(); }", "declared __global__"),
    "launch with no arguments": (
        "__global__ void k() {}\nvoid f() { k<<<1, 1>>>; }",
        "kernel<<<blocks, threads>>>(arguments)",
    ),
    "kernel that returns": ("\n__global__ int k() { return 1; }", "must return void"),
    "device function on the host": (
        "__device__ int one() { return 1; }\nint f() { return one(); }",
        "runs only on the device",
    ),
    "barrier on the host": ("\nvoid f() { __syncthreads(); }", "runs only on the device"),
    "shared on the host": ("\nvoid f() { __shared__ int a[4]; }", "no __shared__ memory"),
    "shared with a value": ("\n__global__ void k() { __shared__ int a = 0; }", "initial value"),
    "shared with no size": ("\n__global__ void k() { __shared__ int a[]; }", "needs a size"),
    "shared of variable size": (
        "\n__global__ void k(int n) { __shared__ int a[n]; }",
        "compile-time constant",
    ),
    "local of variable size": ("\n__global__ void k(int n) { int a[n]; }", "compile-time constant"),
}
UNSUPPORTED = {
    "cuBLAS calls": "#include <cublas_v2.h>",
    "Thrust containers and algorithms": "#include <thrust/device_vector.h>",
    "textures": "cudaTextureObject_t image;",
    "queries about a compiled kernel": "int registers = musaFuncAttributes().numRegs;",
    "Windows-only headers": "#include <Windows.h>",
    "inline PTX and other assembly statements": '__global__ void k() { asm("exit;"); }',
    "launches from inside a kernel (dynamic parallelism)": "__global__ void k() { k<<<1, 1>>>(); }",
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_is_refused_at_its_line(mistake):
    source, words = MISTAKES[mistake]

    error = simulate(source + "\nint main() {}").report.compile_error

    assert error.startswith("test.cu:2: error: ")
    assert words in error
    assert "__ck" not in error


@pytest.mark.slow
@pytest.mark.needs("nvcc")
@pytest.mark.parametrize("mistake", MISTAKES)
def test_nvcc_refuses_the_same_line(mistake, tmp_path):
    (tmp_path / "test.cu").write_text(MISTAKES[mistake][0])

    done = subprocess.run(
        ["nvcc", "-c", "test.cu"], cwd=tmp_path, capture_output=True, text=True, check=False
    )

    assert "test.cu(2): error" in done.stderr


def test_names_that_only_look_like_those_mistakes_are_left_alone():
    ran = simulate("""
        int scale(float) { return 0; }
        __device__ int scale(int x) { return 2 * x; }
        struct Host { int get() { return 0; } };
        struct Both { __host__ __device__ int get(); };
        __host__ __device__ int Both::get() { return 3; }
        struct Timer { int start() { return 0; } };
        struct Task { int (*start)(); };
        __device__ int begin(Task task) { return task.start(); }
        struct Random { __device__ int operator()() { return 4; } };
        __global__ void k(Random rand) { printf("%d", scale(1) + Both().get() + rand()); }
        int main() { k<<<1, 1>>>(Random()); cudaDeviceSynchronize(); }""")

    assert (ran.report.compile_error, ran.stdout) == ("", "9")


@pytest.mark.parametrize("feature", UNSUPPORTED)
def test_a_missing_feature_is_refused_by_name(feature):
    report = simulate(f"\n{UNSUPPORTED[feature]}\nint main() {{}}").report

    assert report.status == "unsupported"
    assert report.unsupported.startswith(f"test.cu:2: {feature} are not simulated")


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    return [folder / name for name in files if not name.endswith(".h")]


def test_a_program_of_several_files_with_include_folders_and_macros(tmp_path):
    sources = write(
        tmp_path,
        {
            "my headers/fill.h": 'void fill(int* out);\nextern "C" int offset(void);',
            "main.cpp": """#include <cuda_runtime.h>
                #include <cstdio>
                #include <fill.h>
                int main() {
                  int *out, last;
                  cudaMalloc(&out, N * sizeof(int));
                  fill(out);
                  cudaMemcpy(&last, out + N - 1, sizeof last, cudaMemcpyDeviceToHost);
                  std::printf("%s %d", LABEL, last);
                  cudaFree(out);
                }""",
            "fill.cu": """#include "fill.h"
                __global__ void count(int* out, int from) { out[threadIdx.x] = from + threadIdx.x; }
                void fill(int* out) { count<<<1, N + EXTRA>>>(out, offset()); }""",
            "offset.c": "int offset(void) { int new = 10 * N; return new; }",
        },
    )

    def run(*defines):
        macros = ("N=4", 'LABEL="last is"', *defines)
        return simulate(*sources, include_dirs=[tmp_path / "my headers"], defines=macros)

    right, wrong = run("EXTRA=0"), run("EXTRA")

    assert (right.stdout, right.report.findings) == ("last is 43", ())
    assert [(f.kind, f.place.file, f.place.line) for f in wrong.report.findings] == [
        ("out-of-bounds", str(tmp_path / "fill.cu"), 2)
    ]


def test_a_launch_in_a_cpp_file_is_refused_as_a_device_build_would_refuse_it(tmp_path):
    files = {
        "k.mu": "__global__ void k() {}",
        "main.cpp": "void k();\nint main() { k<<<1, 1>>>(); }",
    }

    error = simulate(*write(tmp_path, files)).report.compile_error

    assert error.startswith(f"{tmp_path / 'main.cpp'}:2: error: a C++ file cannot launch")
    assert "the suffix .mu" in error


def test_a_missing_function_is_shown_where_it_is_called():
    error = simulate("void elsewhere();\nint main() { elsewhere(); }").report.compile_error

    assert error.startswith("test.cu:2: error: undefined reference to 'elsewhere()'")


def test_openmp_threads_launch_into_their_own_streams():
    ran = simulate("""#include <omp.h>
        __global__ void put(int* cell, int value) { *cell = value; }
        int main() {
          int* cells;
          cudaMallocManaged(&cells, 4 * sizeof(int));
          #pragma omp parallel num_threads(4)
          {
            const int me = omp_get_thread_num();
            cudaStream_t stream;
            cudaStreamCreate(&stream);
            put<<<1, 1, 0, stream>>>(cells + me, me + 1);
            cudaStreamSynchronize(stream);
            cudaStreamDestroy(stream);
          }
          printf("%d%d%d%d", cells[0], cells[1], cells[2], cells[3]);
          cudaFree(cells);
        }""")

    assert (ran.stdout, ran.report.findings) == ("1234", ())
