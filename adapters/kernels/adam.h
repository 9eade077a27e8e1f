// The update of the weights. src/models/nn/updates.ts has the same in JavaScript, and says what the numbers mean.

// Floats lose too much in a sum of millions, and doubles are slow, so only the blocks' sums are doubles.
enum { BLOCK = 1024 };

// Adds the other parts to the first, in order, and gives the sum of its squares.
static double sum_parts(float *const *parts, size_t count, size_t size) {
  double total = 0;
  for (size_t first = 0; first < size; first += BLOCK) {
    size_t length = least(BLOCK, size - first);
    float *sum = parts[0] + first, squares = 0;
    for (size_t part = 1; part < count; part++) {
      const float *term = parts[part] + first;
      EACH(length) sum[at] += term[at];
    }
    SUMMING(squares) for (size_t at = 0; at < length; at++) squares += sum[at] * sum[at];
    total += squares;
  }
  return total;
}

typedef struct {
  float first_decay, second_decay, scale, rate, floor, kept;
} AdamStep;

// Row N of `gradient` is for row `picked[N]` of the others, or else for row N.
static void adam(float *weights, float *firsts, float *seconds, const float *gradient, const int32_t *picked,
                 size_t rows, size_t columns, AdamStep step) {
  for (size_t row = 0; row < rows; row++, gradient += columns) {
    size_t start = (picked ? (size_t)picked[row] : row) * columns;
    float *weight = weights + start, *first = firsts + start, *second = seconds + start;
    EACH(columns) {
      float slope = step.scale * gradient[at];
      first[at] = step.first_decay * first[at] + slope;
      second[at] = step.second_decay * second[at] + slope * slope;
      weight[at] = step.kept * weight[at] - step.rate * first[at] / sqrtf(second[at] + step.floor);
    }
  }
}
