import javalang

from javalang_adapter.mapping import read
from protocol import Adapter, run

run(Adapter(f"javalang {javalang.__version__}", read, javalang.parse.parse))
