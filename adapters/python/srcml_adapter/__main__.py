import sys
from functools import partial

from protocol import Adapter, run
from srcml_adapter import c_family, java
from srcml_adapter.routes import choose_route

# A process serves one language, which `--language=NAME` gives as its last argument.
language = sys.argv[-1].removeprefix("--language=") if sys.argv[-1].startswith("--language=") else "java"
version, to_markup = choose_route(language)
read = partial(java.read, to_markup) if language == "java" else partial(c_family.read, language, to_markup)

run(Adapter(version, read, to_markup))
