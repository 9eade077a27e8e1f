import ast
import platform
import sys
import warnings

from protocol import Adapter, run
from python_ast_adapter.mapping import read

# The parser warns of odd escapes and numbers in the code that it reads.
warnings.simplefilter("ignore")
# It also works out the value of each number, and would refuse a long one.
if hasattr(sys, "set_int_max_str_digits"):
    sys.set_int_max_str_digits(0)

run(Adapter(f"ast of {platform.python_implementation()} {platform.python_version()}", read, ast.parse, "utf-8"))
