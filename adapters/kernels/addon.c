// The kernels of the backend `native`. They run on the calling thread, on its typed arrays, and keep nothing.
// src/models/backends/native/addon.ts gives each one's arguments, and its callers see to the arrays' sizes.
#include <float.h>
#include <math.h>
#include <node_api.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#include "matmul.h"

#include "cells.h"

#include "rows.h"

#include "adam.h"

enum { MOST_ARGUMENTS = 72 };

typedef union {
  void *array;
  double number;
} Argument;

#define ARRAY(at) arguments[at].array
#define SIZE(at) (size_t) arguments[at].number
#define FLOAT(at) (float)arguments[at].number
// An array, an offset, a stride and a form.
#define MATRIX(at) (Matrix){(float *)ARRAY(at) + SIZE(at + 1), SIZE(at + 2), (Form)SIZE(at + 3)}

#define CALL(name, ...)                                                                                                \
  static double call_##name(const Argument *arguments, size_t count) {                                                 \
    (void)count;                                                                                                       \
    name(__VA_ARGS__);                                                                                                 \
    return 0;                                                                                                          \
  }

CALL(matmul, MATRIX(0), MATRIX(4), MATRIX(8), SIZE(12), SIZE(13), SIZE(14), SIZE(15))
CALL(pack, ARRAY(0), MATRIX(1), SIZE(5), SIZE(6))
CALL(copy_block, MATRIX(0), MATRIX(4), SIZE(8), SIZE(9))
CALL(activate, (Activation)SIZE(0), ARRAY(1), ARRAY(2), SIZE(3))
CALL(activation_gradient, (Activation)SIZE(0), ARRAY(1), ARRAY(2), ARRAY(3), ARRAY(4), SIZE(5))
CALL(multiply, ARRAY(0), ARRAY(1), ARRAY(2), SIZE(3))
CALL(dropout, ARRAY(0), ARRAY(1), SIZE(2), arguments[3].number, (uint32_t)SIZE(4))
CALL(lstm, ARRAY(0), ARRAY(1), ARRAY(2), ARRAY(3), SIZE(4), SIZE(5), SIZE(6))
CALL(lstm_gradient, ARRAY(0), ARRAY(1), ARRAY(2), ARRAY(3), ARRAY(4), ARRAY(5), ARRAY(6), SIZE(7), SIZE(8), SIZE(9))
CALL(add_rows, ARRAY(0), ARRAY(1), ARRAY(2), SIZE(3), SIZE(4))
CALL(layer_norm, ARRAY(0), ARRAY(1), ARRAY(2), ARRAY(3), ARRAY(4), SIZE(5), SIZE(6), FLOAT(7))
CALL(layer_norm_gradient, ARRAY(0), ARRAY(1), ARRAY(2), ARRAY(3), ARRAY(4), ARRAY(5), ARRAY(6), SIZE(7), SIZE(8))
CALL(softmax, (float *)ARRAY(0) + SIZE(2), (float *)ARRAY(1) + SIZE(2), SIZE(3), SIZE(4), SIZE(5), SIZE(6), FLOAT(7))
CALL(softmax_gradient, ARRAY(0), (float *)ARRAY(1) + SIZE(2), SIZE(3), SIZE(4), FLOAT(5))
CALL(scale_rows, ARRAY(0), ARRAY(1), ARRAY(2), SIZE(3), SIZE(4))
CALL(adam, ARRAY(0), ARRAY(1), ARRAY(2), ARRAY(3), ARRAY(4), SIZE(5), SIZE(6),
     (AdamStep){FLOAT(7), FLOAT(8), FLOAT(9), FLOAT(10), FLOAT(11), FLOAT(12)})

static double call_sum_terms(const Argument *arguments, size_t count) {
  Term terms[MOST_ARGUMENTS / 4];
  for (size_t at = 3; at < count; at += 4) terms[at / 4] = (Term){ARRAY(at), ARRAY(at + 1), SIZE(at + 2), FLOAT(at + 3)};
  sum_terms(ARRAY(0), SIZE(1), SIZE(2), terms, count / 4);
  return 0;
}

static double call_sum_parts(const Argument *arguments, size_t count) {
  float *parts[MOST_ARGUMENTS];
  for (size_t at = 1; at < count; at++) parts[at - 1] = ARRAY(at);
  return sum_parts(parts, count - 1, SIZE(0));
}

static double call_misalignment(const Argument *arguments, size_t count) {
  (void)count;
  return (double)((uintptr_t)ARRAY(0) % 64);
}

typedef struct {
  const char *name;
  double (*call)(const Argument *, size_t);
} Kernel;

static const Kernel KERNELS[] = {
    {"matMul", call_matmul},
    {"pack", call_pack},
    {"copyBlock", call_copy_block},
    {"activate", call_activate},
    {"activationGradient", call_activation_gradient},
    {"multiply", call_multiply},
    {"dropout", call_dropout},
    {"lstm", call_lstm},
    {"lstmGradient", call_lstm_gradient},
    {"sumTerms", call_sum_terms},
    {"addRows", call_add_rows},
    {"layerNorm", call_layer_norm},
    {"layerNormGradient", call_layer_norm_gradient},
    {"softmax", call_softmax},
    {"softmaxGradient", call_softmax_gradient},
    {"scaleRows", call_scale_rows},
    {"sumParts", call_sum_parts},
    {"adam", call_adam},
    {"misalignment", call_misalignment},
};

// An argument is a number, a typed array, or null in place of an array.
static napi_value dispatch(napi_env env, napi_callback_info info) {
  napi_value values[MOST_ARGUMENTS], result;
  Argument arguments[MOST_ARGUMENTS];
  size_t count = 0;
  void *kernel;
  napi_get_cb_info(env, info, &count, NULL, NULL, &kernel);
  if (count > MOST_ARGUMENTS) return napi_throw_range_error(env, NULL, "A kernel got too many arguments."), NULL;
  napi_get_cb_info(env, info, &count, values, NULL, NULL);
  for (size_t at = 0; at < count; at++) {
    if (napi_get_value_double(env, values[at], &arguments[at].number) == napi_ok) continue;
    if (napi_get_typedarray_info(env, values[at], NULL, NULL, &ARRAY(at), NULL, NULL) != napi_ok) ARRAY(at) = NULL;
  }
#ifdef __x86_64__
  // Gradients and moments decay into subnormal numbers, on which some processors are a hundred times as slow.
  unsigned int mode = _mm_getcsr();
  _mm_setcsr(mode | 0x8040);
#endif
  double number = ((const Kernel *)kernel)->call(arguments, count);
#ifdef __x86_64__
  _mm_setcsr(mode);
#endif
  napi_create_double(env, number, &result);
  return result;
}

#ifdef __x86_64__
// The rest is built for AVX2. This part must run anywhere, since machines may share a home folder.
__attribute__((target("no-avx")))
#endif
NAPI_MODULE_EXPORT napi_value napi_register_module_v1(napi_env env, napi_value exports) {
#ifdef __x86_64__
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) {
    return napi_throw_error(env, NULL, "This processor lacks AVX2."), NULL;
  }
#endif
  for (const Kernel *kernel = KERNELS; kernel < KERNELS + sizeof KERNELS / sizeof *KERNELS; kernel++) {
    napi_value function;
    napi_create_function(env, kernel->name, NAPI_AUTO_LENGTH, dispatch, (void *)kernel, &function);
    napi_set_named_property(env, exports, kernel->name, function);
  }
  return exports;
}
