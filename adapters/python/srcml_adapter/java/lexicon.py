import re

from srcml_adapter.markup import Lexicon

LEXICON = Lexicon(
    token=re.compile(r"[\w$]+|->|::|\.\.\.|\S"),
    keywords=frozenset(
        """assert break case catch class continue default do else enum extends finally for if implements import
        interface new package return static super switch synchronized throw throws try while""".split()
    ),
    delimiters=frozenset(("(", ")", ",", ".", "::", "...")),
)
