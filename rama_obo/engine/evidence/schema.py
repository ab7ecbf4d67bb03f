"""The names of the features, in the order in which a network takes them. Stored weights carry these names."""

from collections.abc import Iterable
from itertools import product

from rama_obo.engine.index.similarity import MEASURES, PEER_MEASURES, WIDER_MEASURES


def _each(*parts: str | Iterable[str]) -> list[str]:
    return ["".join(choice) for choice in product(*([part] if isinstance(part, str) else part for part in parts))]


_PEERS = (*PEER_MEASURES, "overall")
_IN_DEFINITION = "anywhere,opens,early,in genus,ends genus,has the noun,is genus,length,opening length,longest"
_IN_LABEL = (
    "anywhere,opens,ends,share,has the noun,share with the noun,longest with the noun,after the noun,is label,longest,"
    "is stem"
)
_MENTIONS = [
    *_each("definition: ", _IN_DEFINITION.split(",")),
    *_each("label: ", _IN_LABEL.split(",")),
    *("by label", "unambiguous"),
]
_TRAITS = (
    *("is defined", "label length", "label spaces", "is numbered", "is lower case"),
    *("looks inner", "looks large", "looks deep"),
)
FITS = (
    *_each("parent fit: ", ("whole", "expects whole", "label", "expects label", "has as genus")),
    *_each("child fit: ", ("whole", "label", "is genus")),
)
_REWRITES = ("mined", "shortened from", "shortened up to", "broadened least", "broadened more")

# These also count by how far they are from the best candidate's.
COMPARED = (
    # index/similarity.py, for the candidate itself and for its relatives
    *MEASURES,
    "overall",
    *_each(("best child: ", "mean child: ", "vote: "), _PEERS),
    *("vote: broad", "log vote: overall", "log vote: broad", "blend: family", "blend: definition"),
    *_each(("grandchild vote: ", "parent's vote: "), WIDER_MEASURES),
    *("parent's whole", "parent's expected whole"),
    # text/mentions.py: how the query names the candidate
    *_each("names in ", _MENTIONS),
    *("mention rate", "rewrite rate", "words dropped", "words added", "edges with this edit"),
    *_each(_REWRITES, ": rate"),
)
OTHER = (
    *_each("named in ", _MENTIONS),
    *("label is its synonym", "synonym is its name", "synonym holds its name", "cited by ID"),
    # index/mention_rates.py
    *_each(("definition", "label"), " mention: parent by ", ("place", "word before", "next word", "pattern", "term")),
    *_each(("definition", "label"), " mention: ancestor by ", ("place", "pattern")),
    # index/rewrites.py and word_edits.py
    *_each(_REWRITES, (": found", ": cases")),
    *("words kept", "edges with the reverse edit", "edges that drop these words", "edges that add these words"),
    *("only drops words", "only adds words", "swaps one word", "rarest swap", "mean swap", "rarest added word"),
    *("least droppable word", "all words droppable"),
    # evidence/relationships.py
    *("targets named", "targets above one named", "differentiae met", "children's targets named"),
    *("is the query's target", "same namespace"),
    # evidence/row_votes.py
    *("claims", "inner claims", "empty family below", "claims the query", "claims what the query does"),
    *("sure of its own claim", "vote of rows", *_each("best claimant: ", WIDER_MEASURES)),
    # index/ontology_index.py: what holds of the candidate whatever the query
    *("is the root", "has children", "children", "grandchildren", "inner children", "siblings", "parents", "depth"),
    *("is a row", "is imported", "imported children", "ID order", "newest child", "differentiae", "uses as a target"),
    *("cohesion: whole", "cohesion: label", *_each(("", "beyond its "), FITS)),
    *_each(("", "children's ", "query "), _TRAITS),
    # The query
    *("query is in a batch", "neighbours' has children", "neighbours' depth"),
    *("prior as parent", "prior as child"),
)
FEATURES = (*COMPARED, *_each("behind the best: ", COMPARED), *OTHER)
