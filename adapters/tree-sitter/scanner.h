// What a grammar's external scanner, which is C written by hand, needs in order to be safe and to act as it does in
// WebAssembly.
#include <locale.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

typedef struct {
  unsigned (*serialize)(void *, char *);
  // The largest state that the scanner can read back.
  uint32_t max_state_bytes;
  // Scanners call iswalpha and iswspace, which in the "C" locale know ASCII alone. Null where the system has no other.
  locale_t locale;
} ScannerGuard;

static _Thread_local const ScannerGuard *current_guard;

// Some scanners write a byte or two past the runtime's buffer, and some abort on a state that they cannot read back.
static unsigned guarded_serialize(void *scanner, char *buffer) {
  char roomy[2 * TREE_SITTER_SERIALIZATION_BUFFER_SIZE];
  unsigned length = current_guard->serialize(scanner, roomy);
  if (length > current_guard->max_state_bytes || length > TREE_SITTER_SERIALIZATION_BUFFER_SIZE) {
    longjmp(*current_arena->give_up, OUT_OF_SCANNER_STATE);
  }
  memcpy(buffer, roomy, length);
  return length;
}

static ScannerGuard guard_scanner(TSLanguage *language, uint32_t max_state_bytes) {
  ScannerGuard guard = {language->external_scanner.serialize, max_state_bytes, (locale_t)0};
  if (!guard.serialize) return guard;
  language->external_scanner.serialize = guarded_serialize;
  guard.locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
  if (!guard.locale) guard.locale = newlocale(LC_CTYPE_MASK, "en_US.UTF-8", (locale_t)0);
  return guard;
}
