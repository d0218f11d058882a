// The atomic functions, for exactly the types that CUDA gives them.
#pragma once

#include "vectors.h"

// `update` is the new value, as a formula in `old` and the parameters. A failed compare-and-swap
// stores `old` again.
#define CK_ATOMIC(name, scope, T, reads, update, ...)                                          \
  CK_BUILTIN T name(T* address, __VA_ARGS__) {                                                 \
    const T old =                                                                              \
        __ck::from_bits<T>(__ck::atomic_begin(address, sizeof(T), reads, __ck::Scope::scope)); \
    __ck::atomic_end(address, sizeof(T), __ck::to_bits<T>(update));                            \
    return old;                                                                                \
  }

#define CK_SCOPED_ATOMIC(name, ...)            \
  CK_ATOMIC(name, kDevice, __VA_ARGS__)        \
  CK_ATOMIC(name##_block, kBlock, __VA_ARGS__) \
  CK_ATOMIC(name##_system, kSystem, __VA_ARGS__)

#define CK_ATOMIC_UPDATE(name, T, update) CK_SCOPED_ATOMIC(name, T, true, update, T value)
#define CK_ATOMIC_EXCHANGE(T) CK_SCOPED_ATOMIC(atomicExch, T, false, value, T value)

#define CK_ATOMIC_ORDER_AND_LOGIC(T)                        \
  CK_ATOMIC_UPDATE(atomicMin, T, value < old ? value : old) \
  CK_ATOMIC_UPDATE(atomicMax, T, value > old ? value : old) \
  CK_ATOMIC_UPDATE(atomicAnd, T, (old & value))             \
  CK_ATOMIC_UPDATE(atomicOr, T, old | value)                \
  CK_ATOMIC_UPDATE(atomicXor, T, old ^ value)

#define CK_INTEGER_ATOMICS(T)                 \
  CK_ATOMIC_ORDER_AND_LOGIC(T)                \
  CK_ATOMIC_EXCHANGE(T)                       \
  CK_ATOMIC_UPDATE(atomicAdd, T, old + value) \
  CK_SCOPED_ATOMIC(atomicCAS, T, true, old == expected ? value : old, T expected, T value)

CK_INTEGER_ATOMICS(int)
CK_INTEGER_ATOMICS(unsigned)
CK_INTEGER_ATOMICS(unsigned long long)
CK_ATOMIC_ORDER_AND_LOGIC(long long)
CK_ATOMIC_EXCHANGE(float)
CK_ATOMIC_UPDATE(atomicAdd, float, old + value)
CK_ATOMIC_UPDATE(atomicAdd, double, old + value)
CK_ATOMIC_UPDATE(atomicSub, int, old - value)
CK_ATOMIC_UPDATE(atomicSub, unsigned, old - value)
CK_ATOMIC_UPDATE(atomicInc, unsigned, old >= value ? 0 : old + 1)
CK_ATOMIC_UPDATE(atomicDec, unsigned, old == 0 || old > value ? value : old - 1)
CK_ATOMIC(atomicCAS, kDevice, unsigned short, true, old == expected ? value : old,
          unsigned short expected, unsigned short value)

// As on a device, each element is atomic and the vector as a whole is not.
#define CK_VECTOR_ATOMIC_ADD(name)                                                             \
  CK_BUILTIN float2 name(float2* p, float2 v) { return {name(&p->x, v.x), name(&p->y, v.y)}; } \
  CK_BUILTIN float4 name(float4* p, float4 v) {                                                \
    return {name(&p->x, v.x), name(&p->y, v.y), name(&p->z, v.z), name(&p->w, v.w)};           \
  }

CK_VECTOR_ATOMIC_ADD(atomicAdd)
CK_VECTOR_ATOMIC_ADD(atomicAdd_block)
CK_VECTOR_ATOMIC_ADD(atomicAdd_system)
