"""Trees and program graphs as PyTorch Geometric's `Data`."""

from collections.abc import Callable

from ._extras import require

require("geometric", "torch", "torch_geometric", needed_by="treemill.geometric")

from torch_geometric.data import Data, Dataset  # noqa: E402

from ._encoder import Encoder, Rows, longs, require_positive  # noqa: E402
from ._nodes import nodes_of  # noqa: E402
from ._samples import Samples  # noqa: E402
from ._storages.reader import GRAPHS, STATEMENT_GRAPHS, TREES  # noqa: E402
from ._vocabulary import Vocabularies  # noqa: E402

__all__ = ["GraphDataset"]

_SUBTOKENS_OF_A_TOKEN, _SUBTOKENS_OF_A_STATEMENT = 5, 32


class GraphDataset(Dataset):
    """The samples of any tree or graph storage. Batch them with `torch_geometric.loader.DataLoader`.

    Messages pass only along an edge, so a tree's root would never hear from its leaves. Hence `reverse_edges` adds each
    edge the other way round, as a kind of its own. `edge_kinds` names the values of `edge_type`.
    """

    def __init__(
        self,
        samples: Samples,
        vocabularies: Vocabularies,
        *,
        reverse_edges: bool = True,
        max_subtokens: int | None = None,
        max_label_subtokens: int = 6,
        transform: Callable[[Data], Data] | None = None,
    ) -> None:
        super().__init__(transform=transform)
        forms = [TREES, GRAPHS, STATEMENT_GRAPHS]
        self._encoder = Encoder("GraphDataset", forms, samples, vocabularies, max_label_subtokens)
        self.samples, self._reverse_edges = samples, reverse_edges
        kinds = vocabularies.edge_kinds
        self.edge_kinds = kinds + [f"{kind} reversed" for kind in kinds if reverse_edges]
        if max_subtokens is None:
            are_statements = vocabularies.form == STATEMENT_GRAPHS
            max_subtokens = _SUBTOKENS_OF_A_STATEMENT if are_statements else _SUBTOKENS_OF_A_TOKEN
        width = require_positive("max_subtokens", max_subtokens)
        self._tokens = Rows(self._encoder.split, vocabularies.subtokens, width)

    @property
    def num_classes(self) -> int:
        # PyTorch Geometric would read every sample, and count only this holdout's classes.
        return len(self._encoder.vocabularies.classes)

    def len(self) -> int:
        return len(self.samples)

    def get(self, idx: int) -> Data:
        encoder = self._encoder
        position = encoder.position(idx)
        sample = encoder.reader.decode(encoder.reader.records[position])
        nodes = nodes_of(sample)
        pairs = [nodes.edges.get(kind, [[], []]) for kind in encoder.vocabularies.edge_kinds]
        if self._reverse_edges:
            pairs += [pair[::-1] for pair in pairs]
        sources: list[int] = []
        targets: list[int] = []
        kinds: list[int] = []
        for kind, (own_sources, own_targets) in enumerate(pairs):
            sources += own_sources
            targets += own_targets
            kinds += [kind] * len(own_sources)
        return Data(
            node_type=longs(encoder.vocabularies.types.encode(nodes.types)),
            tokens=self._tokens.encode(nodes.tokens),
            edge_index=longs([sources, targets]),
            edge_type=longs(kinds),
            y=longs([encoder.class_of(sample["label"])]),
            label_subtokens=encoder.label_subtokens(sample["label"])[None],
            position=longs([position]),
            num_nodes=len(nodes.types),
        )
