import pytest

from support import mine, write_files

STORAGES = [
    "code2seq",
    "code2vec",
    "json AST",
    "csv AST",
    "dot AST",
    "tokens",
    "parquet",
    "graph",
    "parquet graph",
]

SOURCES = {
    "train/one/Shop.java": """class Shop {
  int getTotalPrice(int itemCount) { int total = 0; for (int i = 0; i < itemCount; i++) total += i; return total; }
  boolean isEmpty() { return size == 0 || items == null; }
  String greet(String who) { return "h\u00e9, \U0001f600 100% \u2028<PAD>" + who; }
}""",
    # Its lines of path contexts are longer than a gzip block.
    "train/two/Long.java": "class Long {\r\n"
    + "".join(f"  void fill{name}() {{\r\n{'    total = add(total, itemCount);' * 120} }}\r\n" for name in "AB")
    + "}",
    "train/two/shop.py": "def get_size(items):\n    return len(items)\n",
    # This makes a holdout with no samples.
    "val/three/no_functions.py": "x = 1\n",
    "val/three/Zoo.java": """class Zoo {
  boolean isEmpty() { return zebraCount == 0; }
  void feedZebra() { synchronized (zebraLock) { total = add(total, zebraCount, 1, 2, 3, 4, 5, 6); } }
}""",
    "test/four/Broken.java": "class Broken { int isEmpty(int a) { int b = ; return a; } }",
}


@pytest.fixture(scope="session")
def sources(tmp_path_factory):
    return write_files(tmp_path_factory.mktemp("sources"), SOURCES)


@pytest.fixture(scope="session")
def plain(sources, tmp_path_factory):
    """Every storage, with its defaults."""
    folder = tmp_path_factory.mktemp("plain")
    mine(sources, output=folder, storage=STORAGES, parser={"onSyntaxError": "keep"})
    return folder


@pytest.fixture(scope="session")
def packed(sources, tmp_path_factory):
    """Every storage, gzipped, with the options that change how it is read."""
    options = {
        "code2seq": {"nodesToNumbers": False},
        "code2vec": {"maxTokens": 3, "maxPaths": 5},
        "json AST": {"withPaths": True, "withFields": True, "withRanges": True},
        "tokens": {"asWritten": True},
        "parquet": {"withRanges": True},
        "graph": {"level": "statement"},
        "parquet graph": {"level": "statement", "edges": ["flow", "reaches"]},
    }
    folder = tmp_path_factory.mktemp("packed")
    storages = [{"name": name, **options.get(name, {})} for name in STORAGES]
    settings = {"gzip": True, "compressBeforeSaving": True, "normalization": "raw"}
    mine(sources, output=folder, storage=storages, parser={"onSyntaxError": "keep"}, **settings)
    return folder
