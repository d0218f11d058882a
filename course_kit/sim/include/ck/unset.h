// What the rewriter's output calls for variables that start without a value.
#pragma once

#include "ck/core.h"

namespace __ck {

enum class Start {
  kSet,  // the runtime needs only its name
  kUnset,
  kShuffled,  // unset, and passed to a shuffle: usual in every lane but the one that is read
};

// `never_looks_unset`: no byte of a proper value is one of the poison's.
void watch_local(const volatile void* variable, size_t bytes, const char* name, Start start,
                 bool never_looks_unset);
void watch_in_own_word(const volatile void* variable, size_t bytes, const char* name, Start start);
void watch_on_host(const volatile void* variable, size_t bytes, const char* name);

// Device code tests something for equality with this number, so an undefined value is tried as it.
bool offer_literal(long long value);
template <long long kValue>
static const bool kComparedWith = offer_literal(kValue);

// Only a whole word can be told from data, so an unset char or short is given one to itself.
template <class T>
struct InOwnWord {
  alignas(4) alignas(T) T value;
};

// A char or a short may hold the poison's bits by chance. To a half they are a NaN.
template <class T, class = void>
constexpr bool kNeverLooksUnset = false;
template <class T>
constexpr bool kNeverLooksUnset<T, decltype(void(sizeof(typename T::Format)))> = true;
template <>
inline constexpr bool kNeverLooksUnset<bool> = true;

template <class T>
CK_INLINE void watch(T& variable, const char* name, Start start) {
#ifndef CK_UNCHECKED
  if constexpr (__is_trivially_constructible(T)) {
    watch_local(__builtin_addressof(variable), sizeof(T), name, start, kNeverLooksUnset<T>);
  }
#endif
}

template <class T>
CK_INLINE void watch(InOwnWord<T>& variable, const char* name, Start start) {
#ifndef CK_UNCHECKED
  if constexpr (sizeof(T) < 4 && __is_trivially_constructible(T)) {
    watch_in_own_word(&variable, sizeof(T), name, start);
  } else {
    watch(variable.value, name, start);
  }
#endif
}

// By its first element, since an array of variable size cannot be a template's argument.
template <class T>
CK_INLINE void watch_host(T& first, size_t bytes, const char* name) {
#ifndef CK_UNCHECKED
  if constexpr (__is_trivially_constructible(T)) {
    watch_on_host(__builtin_addressof(first), bytes, name);
  }
#endif
}

struct InPlace {};

}  // namespace __ck

CK_INLINE void* operator new(size_t, __ck::InPlace, const volatile void* place) {
  return const_cast<void*>(place);
}

namespace __ck {

// For a class with no constructor of its own, which gives only some members a default value.
template <class T>
CK_INLINE void watch_partly_set(T& variable, const char* name) {
#ifndef CK_UNCHECKED
  if constexpr (__has_trivial_destructor(T) && __is_trivially_copyable(T)) {
    watch_local(__builtin_addressof(variable), sizeof(T), name, Start::kUnset, false);
    ::new (InPlace{}, __builtin_addressof(variable)) T;
  }
#endif
}

}  // namespace __ck
