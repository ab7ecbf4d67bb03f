"""What the judge may say: the numbers of candidates, a confidence, and a reason that is never more than text."""

import json
import re
from typing import Any, NamedTuple

from rama_obo.judge.questions import Question, one_line

REASON = 300  # characters
CONFIDENCES = (0.1, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 0.99)  # servers enforce a list, and not a range


class Answer(NamedTuple):
    reason: str
    parent: int  # 0 where none fits
    confidence: float
    same_as: int = 0


def response_format(question: Question) -> dict[str, Any]:
    number = {"type": "integer", "enum": list(range(len(question.candidates) + 1))}
    fields = {
        "reason": {"type": "string", "maxLength": REASON},
        "parent": number,
        "confidence": {"type": "number", "enum": CONFIDENCES},
        "same_as": number,
    }
    schema = {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}
    return {"type": "json_schema", "json_schema": {"name": "answer", "strict": True, "schema": schema}}


def read_answer(text: str, question: Question) -> Answer | None:
    """The JSON object in a reply, which may stand in a code fence or after the model's thoughts."""
    text = text.rpartition("</think>")[2]
    try:
        said, _ = json.JSONDecoder(strict=False).raw_decode(text, text.index("{"))
        parent, same_as = _number(said["parent"], question), _number(said.get("same_as") or 0, question)
        confidence, reason = float(said["confidence"]), said.get("reason", "")
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError):
        return None
    if not isinstance(reason, str) or not 0 <= confidence <= 100:
        return None
    return Answer(one_line(reason, REASON), parent, confidence / 100 if confidence > 1 else confidence, same_as)


def _number(value: object, question: Question) -> int:
    if not re.fullmatch("[0-9]+", str(value)) or int(str(value)) > len(question.candidates):
        raise ValueError(value)
    return int(str(value))
