// What a word of C or C++ is, as far as its spelling tells.
import { words } from "../tokens.js";

export const BUILT_IN_TYPES = words(
  "void char short int long float double signed unsigned bool _Bool size_t wchar_t char8_t char16_t char32_t __int8 __int16 __int32 __int64 __int128",
);
export const TAGS = words("struct union enum");
export const QUALIFIERS = words("const volatile restrict __restrict __restrict__ _Atomic");
export const SPECIFIERS = words(
  "static extern register inline __inline __inline__ __forceinline _Noreturn typedef thread_local __thread __extension__ " +
    "constexpr",
);
export const CPP_SPECIFIERS = words("virtual explicit friend mutable consteval constinit typename");
/** They may follow a function's parameters. */
export const CPP_TRAILERS = words("noexcept throw override final");
/** With their arguments, the grammars know them in a declaration. */
export const ATTRIBUTES = words("__attribute__ __attribute __declspec alignas _Alignas asm __asm __asm__");
export const TYPE_OPERATORS = words("decltype typeof __typeof__ __typeof");
/** No declaration has them. */
export const STATEMENT_WORDS = words("if else for while do switch case default return break continue goto sizeof");
export const CPP_STATEMENT_WORDS = words(
  "try catch new delete this using namespace template public protected private static_assert requires concept " +
    "co_return co_await co_yield and or not",
);

const IN_CAPITALS = /^_*[A-Z][A-Z\d_]+$/;
/** As `__init`, `_In_`, `Py_DEPRECATED` and `XML_Call`. */
const PARTLY_LIKE_A_MACRO = /^__|^_[A-Z]\w*_$|^[A-Z]{2,}\d*_|_[A-Z]{3,}$/;
export const MODIFIER =
  /API|EXPORT|IMPORT|INLINE|EXTERN|CALL$|DECL$|CONST|STATIC|ATTR|UNUSED|DEPRECATED|NODISCARD|NORETURN|INTERNAL|^FAR$/i;

/** From 0, for a plain name, to 3, for a macro that is named as modifiers are. */
export function macroLikeness(word: string, defined: ReadonlySet<string>): number {
  const likeness = IN_CAPITALS.test(word) ? 2 : Number(PARTLY_LIKE_A_MACRO.test(word) || defined.has(word));
  return likeness > 0 && MODIFIER.test(word) ? 3 : likeness;
}

export const LOOP_MACRO = /for_?each|for_?all/i;
/** As `BEGIN_NAMESPACE`, which is no part of the declaration after it. */
export const BRACKETING_MACRO = /BEGIN|END|PUSH|POP|NAMESPACE|WARNING|^Q_OBJECT$/;
