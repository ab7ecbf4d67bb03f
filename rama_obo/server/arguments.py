"""The objects that tools take. Their descriptions are the agent's manual."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

Texts = Annotated[
    list[str],
    BeforeValidator(lambda value: [value] if isinstance(value, str) else value, json_schema_input_type=str | list[str]),
]


class _Strict(BaseModel):
    """A misspelled field is refused, so that its value is not lost."""

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    @model_validator(mode="before")
    @classmethod
    def _known_and_not_null(cls, fields: Any) -> Any:
        if not isinstance(fields, dict):
            return fields
        if unknown := [name for name in fields if name not in cls.model_fields]:
            raise ValueError(f"there is no field {unknown[0]!r}; the fields are {', '.join(cls.model_fields)}")
        return {name: value for name, value in fields.items() if value is not None}


class RequestedTerm(_Strict):
    """A new term."""

    label: str = Field(min_length=1)
    definition: str = Field("", description='Best as "A <parent> that ...". Without one, ranking is far less sure.')
    parent: Texts = Field([], description="The parent that the requester or you have in mind, if any.")
    definition_sources: Texts = Field([], description="Such as PMID:123 or a URL. Never invent one.")
    synonyms: Texts = Field([], description="Related ones, or those whose scope is not known.")
    exact_synonyms: Texts = []
    broad_synonyms: Texts = []
    narrow_synonyms: Texts = []
    xrefs: Texts = []
    comment: str = ""
    relationships: Texts = Field(
        [], description="As in \"'part of' some lake\". `show_term` shows those of similar terms."
    )
    logical_definition: str = Field("", description="An equivalence, as in \"lake and 'part of' some cirque\".")
    contributor: Texts = Field([], description="ORCIDs or names, if the request gives any.")
    date: str = Field("", description="Of creation, as YYYY-MM-DD.")
    tracker_item: str = Field("", description="The URL of the request.")
    id: str = Field(
        "", description="Leave out for a new term. With an existing term's ID and label, it gains a parent."
    )

    def row(self) -> dict[str, Any]:
        """As a row of a term table, whose headings these fields are."""
        return self.model_dump(include=set(RequestedTerm.model_fields), exclude_defaults=True)


class Override(_Strict):
    key: str = Field(description="Of a hold that a tool has shown you for this term.")
    reason: str = Field(min_length=15, description="What you checked, and why the hold is mistaken. For the curator.")


class ChosenTerm(RequestedTerm):
    """A term with the parents that you chose."""

    parent: Texts = Field(min_length=1, description='Each as "ID (label)" or, for a term of this call, its label.')
    move_children: Texts = Field([], description="Existing terms that are to move under this one.")
    overrides: list[Override] = Field([], description="Only for holds that you have found mistaken.")
