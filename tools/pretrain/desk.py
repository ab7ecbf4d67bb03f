"""One step's ontology, read and encoded, to which questions are put."""

from functools import cached_property

import torch

from rama_obo.engine.evidence.query_batch import QueryBatch
from rama_obo.engine.index.catalog import Catalog
from rama_obo.engine.index.graph import Graph
from rama_obo.engine.index.ontology_index import OntologyIndex
from rama_obo.engine.loading import read_texts
from rama_obo.engine.text.encodings import encode
from rama_obo.engine.text.texts import Texts
from rama_obo.engine.text.wording import Wording, texts_to_encode
from tools.pretrain.steps import is_banned


class Desk:
    def __init__(self, step, encoder, references, banned):
        """`references` are taxonomies by name. An ontology is never its own reference."""
        self.step, self.encoder, self.catalog = step, encoder, Catalog(step.before)
        self.texts = read_texts(self.catalog, encoder)
        self._references = [taxonomy for name, taxonomy in references.items() if name != step.ontology_name]
        own = set(self.catalog.own)
        self.may_be_asked = torch.tensor(
            [n in own and not is_banned(t, banned) for n, t in enumerate(self.catalog.terms)]
        )

    def batch(self, question):
        """The batch, and the right parents and children of each row as nodes."""
        index = self._index_with_references if question.with_references else self._index
        batch = QueryBatch(index, self.queries(list(map(Wording.of, question.terms))), question.independent)
        children = [self.step.children[term.id] for term in question.terms]
        return batch, self.nodes(question, question.right), self.nodes(question, children)

    def queries(self, wordings):
        encodings = encode(self.encoder, texts_to_encode(wordings, asked=True), beside=self.texts.encodings)
        return Texts(wordings, encodings, self.texts)

    def nodes(self, question, lists):
        numbers = self.catalog.numbers | {term.id: row for row, term in enumerate(question.terms, len(self.catalog))}
        return [[numbers[each] for each in own if each in numbers] for own in lists]

    @cached_property
    def _index(self):
        return OntologyIndex(self.catalog, self.texts, Graph(self.catalog.parents))

    @cached_property
    def _index_with_references(self):
        return OntologyIndex(self.catalog, self.texts, self._index.graph, self._references)
