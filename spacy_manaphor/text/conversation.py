"""A conversation as chat programs store it: a list of turns."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

#: Where records usually keep their turns.
CONVERSATION_KEYS = ("messages", "conversation", "conversations", "turns", "dialogue")
_SPEAKER_KEYS = ("speaker", "role", "from")
_TEXT_KEYS = ("content", "text", "value")
_CALL_KEYS = ("tool_calls", "function_call")
_SEPARATOR = "\n"
_FIX = (
    "Give a list of pairs of strings, such as [('Ann', 'Hi'), ('Ben', 'Hello')], or "
    'of messages, such as [{"role": "user", "content": "Hi"}].'
)


class Turn(NamedTuple):
    """What one speaker says, without the whitespace around it."""

    start: int
    end: int
    speaker: str


@dataclass(frozen=True)
class Conversation:
    text: str
    turns: list[Turn]

    def __len__(self) -> int:
        return len(self.text)

    @classmethod
    def read(cls, turns: Any, name: str = "turns") -> Self:
        """Join pairs or messages by line breaks. Raises a TypeError for a bad one."""
        if not is_list(turns):
            raise TypeError(f"{name} is {turns!r:.60}, not a list of turns. {_FIX}")
        places, texts, start = [], [], 0
        for n, turn in enumerate(turns):
            try:
                speaker, text = _read_turn(turn)
            except TypeError as error:
                raise TypeError(
                    f"{name}[{n}] is {turn!r:.60}, {error}. {_FIX}"
                ) from None
            first = start + len(text) - len(text.lstrip())
            places.append(Turn(first, first + len(text.strip()), speaker))
            texts.append(text)
            start += len(text) + len(_SEPARATOR)
        return cls(_SEPARATOR.join(texts), places)

    def to_json(self) -> list[dict[str, Any]]:
        return [
            {"span": [start, end], "speaker": speaker}
            for start, end, speaker in self.turns
            if start < end
        ]


def is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def is_message(value: object) -> bool:
    return isinstance(value, Mapping) and all(
        _key(value, keys) for keys in (_SPEAKER_KEYS, _TEXT_KEYS)
    )


def replace_texts(turns: list[Any], replace: Callable[[int, int], str]) -> list[Any]:
    """A copy of the turns. `replace` gets each string's offsets in the joined text."""
    start = 0

    def change(text: str) -> str:
        nonlocal start
        first, start = start, start + len(text) + len(_SEPARATOR)
        return replace(first, first + len(text))

    changed = []
    for turn in turns:
        before = start
        changed.append(_map_turn(turn, change))
        # A turn without any text has its line, too.
        start = max(start, before + len(_SEPARATOR))
    return changed


def _read_turn(turn: Any) -> tuple[str, str]:
    if isinstance(turn, Mapping):
        if (key := _key(turn, _SPEAKER_KEYS)) is None:
            raise TypeError("which has no 'role' or 'speaker'")
        if not _key(turn, _TEXT_KEYS + _CALL_KEYS):
            raise TypeError("which has no 'content' or 'text'")
        speaker = "" if turn[key] is None else turn[key]
        # Transcripts number their speakers.
        if not isinstance(speaker, str | int):
            raise TypeError(f"whose {key!r} is not a string")
    else:
        # Arrow hands a pair over as an array.
        turn = turn.tolist() if hasattr(turn, "tolist") else turn
        is_pair = isinstance(turn, tuple | list) and len(turn) == 2
        if not is_pair or not all(isinstance(part, str) for part in turn):
            raise TypeError("not (speaker, text)")
        speaker = turn[0]
    texts: list[str] = []
    _map_turn(turn, texts.append)
    # A Doc can't hold half an emoji.
    return str(speaker).encode(errors="replace").decode(), _SEPARATOR.join(texts)


def _map_turn(turn: Any, change: Callable[[str], object]) -> Any:
    if not isinstance(turn, Mapping):
        return [turn[0], change(turn[1])]
    key = _key(turn, _TEXT_KEYS)
    if key is None or (content := turn[key]) is None:
        return turn
    if isinstance(content, str):
        return {**turn, key: change(content)}
    if not is_list(content):
        raise TypeError(f"whose {key!r} is not a string or a list of parts")
    return {**turn, key: [_map_part(part, change) for part in content]}


def _map_part(part: Any, change: Callable[[str], object]) -> Any:
    if isinstance(part, str):
        return change(part)
    if not isinstance(part, Mapping):
        raise TypeError(f"whose part {part!r:.20} is not a string or an object")
    # Other parts are images, sounds or tools' results.
    text = part.get("text")
    return {**part, "text": change(text)} if isinstance(text, str) else part


def _key(turn: Mapping[str, Any], keys: Iterable[str]) -> str | None:
    """The first with a value, since Arrow gives each turn all the others' keys."""
    present = [key for key in keys if key in turn]
    return min(present, key=lambda key: turn[key] is None, default=None)
