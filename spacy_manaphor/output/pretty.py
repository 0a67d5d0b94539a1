"""Results for a terminal: the text, and under each sentence what its anaphors mean."""

import io
import os
import shutil
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import TextIO

from rich.console import Console
from rich.text import Text

from .links import Link, Pieces
from .printable import printable
from .sentences import Segment, Sentence, read_sentences

_COLOURS = {"one": "yellow", "split": "cyan", "coordinated": "cyan", "group": "green"}
_MARK_COLOURS = {"antecedent": "yellow", "member": "cyan", "group": "green"}
_WIDEST = 100
_OFFSET_WIDTH = 8


class _Printer:
    """Wraps and colours for a terminal. A pipe gets whole, plain lines."""

    def __init__(self, out: TextIO) -> None:
        self.out = out
        self.wraps = out.isatty()
        is_plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
        self.width = max(20, min(shutil.get_terminal_size().columns, _WIDEST))
        # Rich only lays the text out: writing through it would hide a broken pipe.
        self.console = Console(
            file=io.StringIO(),
            color_system=None if is_plain else "standard",
            force_terminal=True,
            force_jupyter=False,
            legacy_windows=False,
        )

    def print(self, text: Text, margin: str = "") -> None:
        text.rstrip()
        if not self.wraps:
            self.out.write(f"{margin}{text.plain}\n")
            return
        with self.console.capture() as captured:
            for line in text.wrap(self.console, self.width - len(margin)):
                line.rstrip()
                self.console.print(Text.assemble((margin, "dim"), line), soft_wrap=True)
                margin = " " * len(margin)
        self.out.write(captured.get())


def write_pretty(
    pieces: Pieces,
    out: TextIO,
    *,
    source: str,
    columns: Mapping[str, str] | None = None,
    show_speakers: bool = False,
) -> None:
    printer = _Printer(out)
    printer.print(Text(f"== {printable(source)} ==", "bold"))
    for name, value in (columns or {}).items():
        printer.print(Text(printable(f"{name}: {value}"), "dim"))
    count, pending = 0, Text()
    for n, sentence in enumerate(read_sentences(pieces)):
        if n and sentence.opens_paragraph:
            if pending:
                printer.print(pending)
            out.write("\n")
            pending = Text()
        speaker = sentence.words.speaker[sentence.indices.start]
        if show_speakers and speaker and sentence.opens_paragraph:
            pending.append(f"{printable(speaker)}: ", "bold")
        pending.append(_marked(sentence))
        if sentence.links:
            printer.print(pending)
            for link in sentence.links:
                printer.print(_note(link), f"{link.word.start:>{_OFFSET_WIDTH}}  ")
            count, pending = count + len(sentence.links), Text()
    if pending:
        printer.print(pending)
    if not count:
        printer.print(Text("No anaphors found.", "dim"))
    out.write("\n")


def _marked(sentence: Sentence) -> Text:
    text = Text()
    for link, segments in groupby(sentence.segments(), lambda segment: segment.link):
        if link:
            words = printable("".join(segment.text for segment in segments))
            text.append(f"[{words}]", _style(link))
        else:
            for segment in segments:
                words = printable(segment.text)
                text.append(words if text else words.lstrip(), _underline(segment))
    return text


def _note(link: Link) -> Text:
    return Text.assemble(*((printable(text), style) for text, style in _parts(link)))


def _parts(link: Link) -> Iterator[tuple[str, str]]:
    yield link.phrase.text, _style(link)
    if link.targets:
        yield " -> " + " + ".join(target.label for target in link.targets), ""
    elif link.kind == "one":
        yield " -> no antecedent found", ""
    yield f" ({link.kind}, {link.score:.2f})", "dim"
    for label, value in link.details:
        yield f" | {label}: ", "dim"
        yield value, ""


def _style(link: Link) -> str:
    return f"bold {_COLOURS.get(link.kind, '')}"


def _underline(segment: Segment) -> str:
    roles = [mark.role for mark in segment.marks if mark.role in _MARK_COLOURS]
    return f"underline {_MARK_COLOURS[roles[-1]]}" if roles else ""
