// The runtime's allocator while it parses one file. A tree is millions of small nodes that all die together, so they
// are cut from large blocks, and the tree is never walked to be freed. Freed pieces are used again, since recovering
// from errors makes much garbage. It can also take quadratic time and memory without once asking whether to go on,
// so a new block is where a parse that is over its budget is abandoned.
#include <setjmp.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

#define BLOCK_BYTES ((size_t)1 << 20)
#define KEPT_BLOCKS 8

// Sizes go up in words to this many, and double from there.
#define SMALL_CLASSES 64
#define SIZE_CLASSES (SMALL_CLASSES + 48)

// A piece is a word that holds its size class, then its bytes. A free piece's first word links to the next one.
typedef union Word {
  uint64_t size_class;
  union Word *next_free;
} Word;

typedef struct Block {
  struct Block *next;
  size_t word_count;
  Word words[];
} Block;

typedef struct {
  Word *next, *end;
  Block *used, *spare;
  Word *free_pieces[SIZE_CLASSES];
  size_t bytes_left;
  double deadline;
  jmp_buf *give_up;
} Arena;

enum { OUT_OF_TIME = 1, OUT_OF_MEMORY, OUT_OF_SCANNER_STATE };

static _Thread_local Arena *current_arena;

static double now_in_milliseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static inline size_t words_in_class(size_t size_class) {
  return size_class < SMALL_CLASSES ? size_class + 1 : (size_t)SMALL_CLASSES << (size_class - SMALL_CLASSES + 1);
}

static inline size_t block_bytes(size_t word_count) { return sizeof(Block) + word_count * sizeof(Word); }

static void add_block(Arena *arena, size_t word_count) {
  if (word_count < BLOCK_BYTES / sizeof(Word)) word_count = BLOCK_BYTES / sizeof(Word);
  if (now_in_milliseconds() > arena->deadline) longjmp(*arena->give_up, OUT_OF_TIME);
  if (block_bytes(word_count) > arena->bytes_left) longjmp(*arena->give_up, OUT_OF_MEMORY);
  arena->bytes_left -= block_bytes(word_count);

  Block *block = arena->spare;
  if (block && block->word_count >= word_count) {
    arena->spare = block->next;
  } else {
    // Straight from the system, since malloc would hold on to all that the largest file took.
    block = mmap(NULL, block_bytes(word_count), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (block == MAP_FAILED) longjmp(*arena->give_up, OUT_OF_MEMORY);
    block->word_count = word_count;
  }
  block->next = arena->used;
  arena->used = block;
  arena->next = block->words;
  arena->end = block->words + block->word_count;
}

static inline void *arena_malloc(size_t bytes) {
  Arena *arena = current_arena;
  size_t size_class = bytes == 0 ? 0 : (bytes - 1) / sizeof(Word);
  if (size_class >= SMALL_CLASSES) {
    for (size_class = SMALL_CLASSES; words_in_class(size_class) * sizeof(Word) < bytes;) size_class++;
  }
  Word *piece = arena->free_pieces[size_class];
  if (piece) {
    arena->free_pieces[size_class] = piece->next_free;
    return piece;
  }
  size_t word_count = 1 + words_in_class(size_class);
  if ((size_t)(arena->end - arena->next) < word_count) add_block(arena, word_count);
  arena->next->size_class = size_class;
  piece = arena->next + 1;
  arena->next += word_count;
  return piece;
}

static inline void arena_free(void *memory) {
  if (!memory) return;
  Word *piece = memory;
  Word **list = &current_arena->free_pieces[piece[-1].size_class];
  piece->next_free = *list;
  *list = piece;
}

static inline void *arena_calloc(size_t count, size_t bytes) {
  return memset(arena_malloc(count * bytes), 0, count * bytes);
}

static inline void *arena_realloc(void *memory, size_t bytes) {
  if (!memory) return arena_malloc(bytes);
  size_t old_bytes = words_in_class(((Word *)memory)[-1].size_class) * sizeof(Word);
  if (bytes <= old_bytes) return memory;
  void *larger = memcpy(arena_malloc(bytes), memory, old_bytes);
  arena_free(memory);
  return larger;
}

// Frees every piece, and keeps up to `kept` ordinary blocks for the next file.
static void arena_clear(Arena *arena, size_t kept) {
  Block *lists[] = {arena->used, arena->spare};
  *arena = (Arena){0};
  for (size_t list = 0; list < 2; list++) {
    for (Block *block = lists[list], *next; block; block = next) {
      next = block->next;
      if (kept > 0 && block->word_count * sizeof(Word) == BLOCK_BYTES) {
        kept--;
        block->next = arena->spare;
        arena->spare = block;
      } else {
        munmap(block, block_bytes(block->word_count));
      }
    }
  }
}

#define ts_malloc arena_malloc
#define ts_calloc arena_calloc
#define ts_realloc arena_realloc
#define ts_free arena_free
