// The matrix product. The right operand is packed into panels of 16 columns, and a tile of 6 rows by one panel stays in
// registers. Every cell is summed in the same order wherever it lies, so a row's result does not depend on its batch.

typedef float Vector __attribute__((vector_size(32), aligned(4), may_alias));

#ifdef __clang__
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
typedef int32_t Lanes __attribute__((vector_size(32)));
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (Lanes){__VA_ARGS__})
#endif

// A block of the right operand, DEPTH by WIDTH, fits the second cache.
enum { TILE = 6, PANEL = 16, DEPTH = 320, WIDTH = 192, BAND = 48 };
// An operand of up to this many cells stays in the first cache, so it is read where it lies.
enum { SMALL = 4096 };

// A PADDED result has room up to a multiple of eight columns, which may be overwritten.
typedef enum { PLAIN, TRANSPOSED, PACKED, PADDED } Form;

typedef struct {
  float *cells;
  size_t stride;
  Form form;
} Matrix;

static inline size_t least(size_t one, size_t other) { return one < other ? one : other; }

static inline void transpose_eight(float *to, const float *from, size_t stride) {
  Vector rows[8], pairs[8], fours[8];
  for (size_t at = 0; at < 8; at++) rows[at] = *(const Vector *)(from + at * stride);
  for (size_t at = 0; at < 8; at += 2) {
    pairs[at] = SHUFFLE(rows[at], rows[at + 1], 0, 8, 1, 9, 4, 12, 5, 13);
    pairs[at + 1] = SHUFFLE(rows[at], rows[at + 1], 2, 10, 3, 11, 6, 14, 7, 15);
  }
  for (size_t at = 0; at < 4; at++) {
    size_t first = at / 2 * 4 + at % 2;
    fours[2 * at] = SHUFFLE(pairs[first], pairs[first + 2], 0, 1, 8, 9, 4, 5, 12, 13);
    fours[2 * at + 1] = SHUFFLE(pairs[first], pairs[first + 2], 2, 3, 10, 11, 6, 7, 14, 15);
  }
  for (size_t at = 0; at < 4; at++) {
    *(Vector *)(to + at * PANEL) = SHUFFLE(fours[at], fours[at + 4], 0, 1, 2, 3, 8, 9, 10, 11);
    *(Vector *)(to + (at + 4) * PANEL) = SHUFFLE(fours[at], fours[at + 4], 4, 5, 6, 7, 12, 13, 14, 15);
  }
}

// Writes each panel's rows one after another. The last panel is filled up with zeros.
static void pack(float *restrict panels, Matrix b, size_t depth, size_t width) {
  size_t whole = width / PANEL * PANEL;
  if (whole < width) memset(panels + whole * depth, 0, PANEL * depth * sizeof(float));
  if (b.form == PLAIN) {
    for (size_t row = 0; row < depth; row++) {
      const float *from = b.cells + row * b.stride;
      float *to = panels + row * PANEL;
      for (size_t at = 0; at < whole; at += PANEL) {
        __builtin_prefetch(from + 4 * b.stride + at);
        for (size_t half = 0; half < 2; half++) ((Vector *)(to + at * depth))[half] = ((const Vector *)(from + at))[half];
      }
      for (size_t at = whole; at < width; at++) to[whole * depth + at - whole] = from[at];
    }
    return;
  }
  for (size_t column = 0; column < width; column += 8) {
    const float *from = b.cells + column * b.stride;
    float *to = panels + column / PANEL * PANEL * depth + column % PANEL;
    size_t count = least(8, width - column), row = 0;
    for (; count == 8 && row + 8 <= depth; row += 8) {
      for (size_t next = 0; next < 4; next++) __builtin_prefetch(from + (8 + next + row / 2 % 8) * b.stride + row);
      transpose_eight(to + row * PANEL, from + row, b.stride);
    }
    for (; row < depth; row++) {
      for (size_t at = 0; at < count; at++) to[row * PANEL + at] = from[at * b.stride + row];
    }
  }
}

#define EACH_ROW(DO) DO(0) DO(1) DO(2) DO(3) DO(4) DO(5)
#define START(row) Vector left##row = {0}, right##row = {0};
#define STEP(row)                                                                                                      \
  if (row < rows) {                                                                                                    \
    float factor = a[row * a_stride];                                                                                  \
    left##row += factor * left;                                                                                        \
    if (is_wide) right##row += factor * right;                                                                         \
  }
#define FINISH(row)                                                                                                    \
  if (row < rows) {                                                                                                    \
    Vector *to = (Vector *)(c + row * c_stride);                                                                       \
    if (adds) left##row += to[0];                                                                                      \
    if (adds && is_wide) right##row += to[1];                                                                          \
    to[0] = left##row;                                                                                                 \
    if (is_wide) to[1] = right##row;                                                                                   \
  }

// An operand as the tiles read it. `step` leads along the inner size, and `stride` to the next row or column.
typedef struct {
  const float *cells;
  size_t step, stride;
} Operand;

// The sums have names, and each shape of tile is a function of its own: compilers keep an array of them on the stack.
static inline __attribute__((always_inline)) void multiply_tile(size_t rows, bool is_wide, float *c, size_t c_stride,
                                                                const Operand *strip, const float *b, size_t b_step,
                                                                size_t depth, bool adds) {
  const float *a = strip->cells;
  size_t a_step = strip->step, a_stride = strip->stride;
  EACH_ROW(START)
  for (size_t row = 0; row < rows; row++) __builtin_prefetch(c + row * c_stride + PANEL - 1);
  for (; depth > 0; depth--, a += a_step, b += b_step) {
    Vector left = *(const Vector *)b, right = *(const Vector *)(is_wide ? b + 8 : b);
    EACH_ROW(STEP)
  }
  EACH_ROW(FINISH)
}

typedef void Tile(float *, size_t, const Operand *, const float *, size_t, size_t, bool);

#define DEFINE_TILE(name, rows, is_wide)                                                                               \
  static void name(float *c, size_t c_stride, const Operand *a, const float *b, size_t b_step, size_t depth,           \
                   bool adds) {                                                                                        \
    multiply_tile(rows, is_wide, c, c_stride, a, b, b_step, depth, adds);                                              \
  }
#define DEFINE_TILES(row) DEFINE_TILE(narrow##row, row + 1, false) DEFINE_TILE(wide##row, row + 1, true)
#define NAME_TILES(row) {narrow##row, wide##row},

EACH_ROW(DEFINE_TILES)
static Tile *const TILES[TILE][2] = {EACH_ROW(NAME_TILES)};

// One tile's rows, times all columns of a block.
static void multiply_strip(size_t rows, Matrix c, Operand a, Operand b, size_t depth, size_t width, bool adds) {
  for (size_t column = 0; column < width; column += PANEL) {
    const float *panel = b.cells + column * b.stride;
    size_t columns = least(PANEL, width - column);
    Tile *tile = TILES[rows - 1][columns > 8];
    if (columns % 8 == 0 || c.form == PADDED) {
      tile(c.cells + column, c.stride, &a, panel, b.step, depth, adds);
      continue;
    }
    float edge[TILE * PANEL];
    tile(edge, PANEL, &a, panel, b.step, depth, false);
    for (size_t row = 0; row < rows; row++) {
      float *to = c.cells + row * c.stride + column;
      for (size_t at = 0; at < columns; at++) to[at] = edge[row * PANEL + at] + (adds ? to[at] : 0);
    }
  }
}

// One cache line more than a tile needs, so that the tiles of a band do not evict each other.
enum { TILE_STRIDE = 8 * DEPTH + 16 };

// A transposed left operand is read a band at a time. Each tile gets its columns side by side, in cells of eight.
static void pack_band(float *restrict tiles, Matrix a, size_t depth, size_t rows, size_t readable) {
  for (size_t at = 0; at < depth; at++) {
    const float *from = a.cells + at * a.stride;
    float *to = tiles + 8 * at;
    for (size_t ahead = 0; ahead < rows; ahead += 16) __builtin_prefetch(from + 8 * a.stride + ahead);
    size_t row = 0;
    for (; row < rows && row + 8 <= readable; row += TILE, to += TILE_STRIDE) *(Vector *)to = *(const Vector *)(from + row);
    for (; row < rows; row += TILE, to += TILE_STRIDE) {
#pragma GCC unroll 6
      for (size_t lane = 0; lane < TILE; lane++) to[lane] = from[least(row + lane, readable - 1)];
    }
  }
}

static inline Matrix from_cell(Matrix matrix, size_t row, size_t column) {
  matrix.cells += matrix.form == TRANSPOSED ? column * matrix.stride + row : row * matrix.stride + column;
  return matrix;
}

typedef struct {
  _Alignas(64) float panels[DEPTH * WIDTH];
  float tiles[BAND / TILE * TILE_STRIDE];
} Scratch;

// C is `m` by `n`, and the inner size is `k`. With `adds`, the product is added to C.
static void matmul(Matrix c, Matrix a, Matrix b, size_t m, size_t n, size_t k, bool adds) {
  static _Thread_local Scratch own;
  // Otherwise the compiler looks the thread's storage up again in the inner loops.
  Scratch *volatile found = &own, *scratch = found;
  bool packs_a = a.form == TRANSPOSED && k * a.stride > 4 * SMALL;
  bool packs_b = b.form == TRANSPOSED || (b.form == PLAIN && (n % 8 != 0 || k * n > SMALL));
  for (size_t row = 0; k == 0 && !adds && row < m; row++) memset(c.cells + row * c.stride, 0, n * sizeof(float));
  for (size_t inner = 0; inner < k; inner += DEPTH) {
    size_t depth = least(DEPTH, k - inner), most = DEPTH * WIDTH / depth / PANEL * PANEL;
    for (size_t column = 0; column < n; column += most) {
      size_t width = least(most, n - column);
      Operand right = {scratch->panels, PANEL, depth};
      if (packs_b) pack(scratch->panels, from_cell(b, inner, column), depth, width);
      else if (b.form == PACKED) right = (Operand){b.cells + column * k + inner * PANEL, PANEL, k};
      else right = (Operand){from_cell(b, inner, column).cells, b.stride, 1};
      for (size_t row = 0; row < m; row += TILE) {
        Matrix strip = from_cell(a, row, inner);
        Operand left = a.form == PLAIN ? (Operand){strip.cells, 1, a.stride} : (Operand){strip.cells, a.stride, 1};
        if (packs_a) {
          if (row % BAND == 0) pack_band(scratch->tiles, strip, depth, least(BAND, m - row), m - row);
          left = (Operand){scratch->tiles + row % BAND / TILE * TILE_STRIDE, 8, 1};
        }
        multiply_strip(least(TILE, m - row), from_cell(c, row, column), left, right, depth, width, adds || inner > 0);
      }
    }
  }
}
