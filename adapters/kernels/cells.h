// What works cell by cell. The loops have no call and no branch, so the compiler makes vector code of them. A value that
// is not a number stays so, or a run that diverges would go on.

#define INLINE static inline __attribute__((always_inline))

// e^x is `scale * (1 + rest)`, where `scale` is a power of two.
typedef struct {
  float scale, rest;
} Power;

// For x from -87 to 88.
INLINE Power power_of_e(float x) {
  // Adding 1.5 * 2^23 rounds to a whole number, which then lies in the lowest bits.
  union {
    float value;
    uint32_t bits;
  } rounded = {x * 1.44269504f + 12582912.0f}, scale = {.bits = (rounded.bits + 127) << 23};
  float whole = rounded.value - 12582912.0f;
  float r = x - whole * 0.693145752f - whole * 1.42860677e-6f;
  float series = 1 / 2.0f + r * (1 / 6.0f + r * (1 / 24.0f + r * (1 / 120.0f + r * (1 / 720.0f))));
  return (Power){scale.value, r + r * r * series};
}

INLINE float within(float x, float limit) {
  x = x < -limit ? -limit : x;
  return x > limit ? limit : x;
}

// For x up to 0.
INLINE float exponential(float x) {
  Power power = power_of_e(x);
  return x < -87 ? 0 : power.scale + power.scale * power.rest;
}

INLINE float sigmoid(float x) {
  Power power = power_of_e(within(-x, 80));
  return 1 / (1 + power.scale + power.scale * power.rest);
}

INLINE float hyperbolic(float x) {
  Power power = power_of_e(within(2 * x, 40));
  float less_one = power.scale * power.rest + (power.scale - 1);
  return less_one / (less_one + 2);
}

typedef enum { SIGMOID, TANH, SILU } Activation;

#define EACH(count) _Pragma("omp simd") for (size_t at = 0; at < (count); at++)

static void activate(Activation kind, float *y, const float *x, size_t size) {
  if (kind == SIGMOID) EACH(size) y[at] = sigmoid(x[at]);
  if (kind == TANH) EACH(size) y[at] = hyperbolic(x[at]);
  if (kind == SILU) EACH(size) y[at] = x[at] * sigmoid(x[at]);
}

static void activation_gradient(Activation kind, float *dx, const float *x, const float *y, const float *dy,
                                size_t size) {
  if (kind == SIGMOID) EACH(size) dx[at] = dy[at] * y[at] * (1 - y[at]);
  if (kind == TANH) EACH(size) dx[at] = dy[at] * (1 - y[at] * y[at]);
  if (kind == SILU) EACH(size) dx[at] = dy[at] * (y[at] + sigmoid(x[at]) * (1 - y[at]));
}

static void multiply(float *y, const float *a, const float *b, size_t size) { EACH(size) y[at] = a[at] * b[at]; }

// Draws what `new Random(...).fraction()` of src/core/random.ts would from this state, so all backends drop the same cells.
static void dropout(float *y, const float *x, size_t size, double rate, uint32_t state) {
  uint32_t threshold = (uint32_t)fmin(ceil(rate * 4294967296.0), UINT32_MAX);
  float scale = (float)(1 / (1 - rate));
  EACH(size) {
    uint32_t draw = state + ((uint32_t)at + 1) * 0x9e3779b9u;
    draw = (draw ^ (draw >> 16)) * 0x21f0aaadu;
    draw = (draw ^ (draw >> 15)) * 0x735a2d97u;
    y[at] = x[at] * ((draw ^ (draw >> 15)) >= threshold ? scale : 0);
  }
}

// One row of an LSTM. Its gates are input, output, update and perhaps forget.
INLINE void lstm_row(bool carries, bool forgets, float *hidden, float *cell, const float *gates, const float *carried,
                     size_t size) {
  EACH(size) {
    float kept = !carries ? 0 : forgets ? sigmoid(gates[3 * size + at]) * carried[at] : carried[at];
    float state = sigmoid(gates[at]) * hyperbolic(gates[2 * size + at]) + kept;
    cell[at] = state;
    hidden[at] = sigmoid(gates[size + at]) * hyperbolic(state);
  }
}

// `carried` may be null. A row of `gates` has `width` cells: three or four times `size`.
static void lstm(float *hidden, float *cell, const float *gates, const float *carried, size_t rows, size_t size,
                 size_t width) {
  for (size_t row = 0, at = 0; row < rows; row++, at += size, gates += width) {
    if (!carried) lstm_row(false, false, hidden + at, cell + at, gates, NULL, size);
    else if (width == 3 * size) lstm_row(true, false, hidden + at, cell + at, gates, carried + at, size);
    else lstm_row(true, true, hidden + at, cell + at, gates, carried + at, size);
  }
}

// The activations are worked out again, which costs less than reading them back from memory. `d_carried` is always
// written; `carried` and `d_cell` may be null.
static void lstm_gradient(float *d_gates, float *d_carried, const float *gates, const float *carried, const float *cell,
                          const float *d_hidden, const float *d_cell, size_t rows, size_t size, size_t width) {
  for (size_t row = 0, first = 0; row < rows; row++, first += size, gates += width, d_gates += width) {
    float *d_state = d_carried + first;
    if (d_cell) memcpy(d_state, d_cell + first, size * sizeof(float));
    else memset(d_state, 0, size * sizeof(float));
    EACH(size) {
      float output = sigmoid(gates[size + at]), shown = hyperbolic(cell[first + at]);
      d_gates[size + at] = d_hidden[first + at] * shown * output * (1 - output);
      d_state[at] += d_hidden[first + at] * output * (1 - shown * shown);
    }
    EACH(size) {
      float input = sigmoid(gates[at]), update = hyperbolic(gates[2 * size + at]);
      d_gates[at] = d_state[at] * update * input * (1 - input);
      d_gates[2 * size + at] = d_state[at] * input * (1 - update * update);
    }
    if (width == 3 * size) continue;
    if (!carried) {
      memset(d_gates + 3 * size, 0, size * sizeof(float));
      continue;
    }
    EACH(size) {
      float forget = sigmoid(gates[3 * size + at]);
      d_gates[3 * size + at] = d_state[at] * carried[first + at] * forget * (1 - forget);
      d_state[at] *= forget;
    }
  }
}
