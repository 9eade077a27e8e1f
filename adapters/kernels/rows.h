// What works row by row.

#define SUMMING(...) PRAGMA(omp simd reduction(+ : __VA_ARGS__))
#define PRAGMA(text) _Pragma(#text)

// A matrix, or with `picked` those of its rows. With a stride of 0, its one row stands for all.
typedef struct {
  const float *cells;
  const int32_t *picked;
  size_t stride;
  float factor;
} Term;

static void sum_terms(float *y, size_t rows, size_t columns, const Term *terms, size_t count) {
  for (size_t row = 0; row < rows; row++, y += columns) {
    for (const Term *term = terms; term < terms + count; term++) {
      const float *x = term->cells + (term->picked ? (size_t)term->picked[row] : row) * term->stride;
      float factor = term->factor;
      if (term == terms) EACH(columns) y[at] = factor * x[at];
      else EACH(columns) y[at] += factor * x[at];
    }
  }
}

// Adds each row to the row of `sums` that `owners` names; without them, to the first.
static void add_rows(float *sums, const float *x, const int32_t *owners, size_t rows, size_t columns) {
  for (size_t row = 0; row < rows; row++, x += columns) {
    float *sum = sums + (owners ? (size_t)owners[row] : 0) * columns;
    EACH(columns) sum[at] += x[at];
  }
}

static void copy_block(Matrix to, Matrix from, size_t rows, size_t columns) {
  for (size_t row = 0; row < rows; row++) {
    memcpy(to.cells + row * to.stride, from.cells + row * from.stride, columns * sizeof(float));
  }
}

// `moments` gets each row's mean, and the inverse of its deviation.
static void layer_norm(float *y, float *moments, const float *x, const float *gain, const float *bias, size_t rows,
                       size_t columns, float epsilon) {
  for (size_t row = 0; row < rows; row++, x += columns, y += columns) {
    float sum = 0, squares = 0;
    SUMMING(sum) for (size_t at = 0; at < columns; at++) sum += x[at];
    float mean = sum / (float)columns;
    SUMMING(squares) for (size_t at = 0; at < columns; at++) squares += (x[at] - mean) * (x[at] - mean);
    float inverse = 1 / sqrtf(squares / (float)columns + epsilon);
    EACH(columns) y[at] = (x[at] - mean) * inverse * gain[at] + bias[at];
    moments[2 * row] = mean;
    moments[2 * row + 1] = inverse;
  }
}

// Adds to `d_gain` and `d_bias`.
static void layer_norm_gradient(float *dx, float *d_gain, float *d_bias, const float *dy, const float *x,
                                const float *moments, const float *gain, size_t rows, size_t columns) {
  for (size_t row = 0; row < rows; row++, x += columns, dx += columns, dy += columns) {
    float mean = moments[2 * row], inverse = moments[2 * row + 1], sum = 0, along = 0;
    SUMMING(sum, along) for (size_t at = 0; at < columns; at++) {
      float normal = (x[at] - mean) * inverse;
      d_gain[at] += dy[at] * normal;
      d_bias[at] += dy[at];
      sum += dy[at] * gain[at];
      along += dy[at] * gain[at] * normal;
    }
    float shift = sum / (float)columns, slope = along * inverse / (float)columns;
    EACH(columns) dx[at] = inverse * (dy[at] * gain[at] - shift - (x[at] - mean) * slope);
  }
}

// Of `scale` times each row. The first row has `visible` cells, and each next one `growth` more. The rest of a row, up
// to `stride`, becomes zero. `y` may be `x`.
static void softmax(float *y, const float *x, size_t rows, size_t stride, size_t visible, size_t growth, float scale) {
  for (size_t row = 0; row < rows; row++, x += stride, y += stride, visible += growth) {
    // Masking, and not stopping short, keeps the loops in whole vectors.
    int32_t width = (int32_t)stride, end = (int32_t)visible;
    float greatest = -FLT_MAX, sum = 0;
#pragma omp simd reduction(max : greatest)
    for (int32_t at = 0; at < width; at++) {
      float value = x[at];
      value = at < end ? value : -FLT_MAX;
      y[at] = value;
      greatest = value > greatest ? value : greatest;
    }
    SUMMING(sum) for (int32_t at = 0; at < width; at++) sum += y[at] = exponential((y[at] - greatest) * scale);
    float inverse = 1 / sum;
    EACH(stride) y[at] *= inverse;
  }
}

// Turns the gradient of a softmax's output into that of its input.
static void softmax_gradient(float *dy, const float *y, size_t rows, size_t stride, float scale) {
  for (size_t row = 0; row < rows; row++, y += stride, dy += stride) {
    float mean = 0;
    SUMMING(mean) for (size_t at = 0; at < stride; at++) mean += dy[at] * y[at];
    EACH(stride) dy[at] = scale * y[at] * (dy[at] - mean);
  }
}

static void scale_rows(float *y, const float *x, const float *factors, size_t rows, size_t columns) {
  for (size_t row = 0; row < rows; row++, x += columns, y += columns) {
    float factor = factors[row];
    EACH(columns) y[at] = factor * x[at];
  }
}
