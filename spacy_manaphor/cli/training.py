"""The commands for training on your own data: validate, convert and init-config."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import plain_errors
from ..output.printable import printable
from ..pipeline.presets import ANAPHOR_COMPONENTS, COMPONENTS, DEFAULT_PRESET, PRESETS
from .opening import read_lines
from .options import Encoding

if TYPE_CHECKING:
    from spacy.tokens import Doc

    from ..training.validation import Report

_DEFAULT_BASE = "en_core_web_md"

_Inputs = Annotated[
    list[Path],
    typer.Argument(help="Gold data: .jsonl, .conllu or .spacy files, or folders."),
]
_Base = Annotated[
    str, typer.Option(help="The English pipeline that parses: a name or a folder.")
]
_Upstream = Annotated[
    Path | None,
    typer.Option(help="The folder of corpora that records without a text point into."),
]


def validate(
    paths: _Inputs,
    base: _Base = _DEFAULT_BASE,
    upstream: _Upstream = None,
    encoding: Encoding = None,
) -> None:
    """Check gold data: bad records, and labels that a model can't learn."""
    with plain_errors():
        _, report, errors = _read(paths, base, upstream, encoding)
        for finding in report.findings:
            typer.echo(printable(finding))
        _summarize(report)
        _refuse_bad_data(report, errors)


def convert(
    paths: _Inputs,
    output: Annotated[Path, typer.Argument(help="The .spacy file to write.")],
    base: _Base = _DEFAULT_BASE,
    upstream: _Upstream = None,
    encoding: Encoding = None,
) -> None:
    """Parse gold data, and save it for `spacy train` and `spacy evaluate`."""
    from ..training.convert import save

    with plain_errors():
        if output.suffix != ".spacy" or output.is_dir():
            raise ValueError(
                f"The last argument is the file to write, but it is {output}. Add "
                "one that ends in .spacy, such as train.spacy."
            )
        if output.resolve() in map(Path.resolve, paths):
            raise ValueError(f"{output} is an input. Write to another file.")
        docs, report, errors = _read(
            paths, base, upstream, encoding, stop_on_errors=True
        )
        _refuse_bad_data(report, errors)
        _summarize(report)
        if report.findings:
            typer.echo("`manaphor validate` lists each of them.")
        save(docs, output)
        typer.echo(f"Wrote {output}")


def init_config(
    output: Annotated[Path, typer.Argument(help="The config to write, or - to print.")],
    train: Annotated[
        Path | None,
        typer.Option(
            help="Data from `convert`. Only what it has labels for is trained."
        ),
    ] = None,
    dev: Annotated[
        Path | None, typer.Option(help="Data from `convert`, to score the training.")
    ] = None,
    components: Annotated[
        str | None,
        typer.Option(
            help="What to train, with commas between. The others keep their weights. "
            "[default: all, but entity_tracker only if --train has labels for it]"
        ),
    ] = None,
    preset: Annotated[
        str, typer.Option(help=f"The models to start from: {' or '.join(PRESETS)}.")
    ] = DEFAULT_PRESET,
    from_scratch: Annotated[
        bool,
        typer.Option(
            "--from-scratch", help="Start from random weights, not the preset's."
        ),
    ] = False,
    base: _Base = _DEFAULT_BASE,
    encoder: Annotated[
        Path | None,
        typer.Option(
            help="A folder with the preset's encoder, in place of a download."
        ),
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Replace the config if it exists.")
    ] = False,
) -> None:
    """Write a config with which `spacy train` makes a whole pipeline."""
    from ..training.config import Plan, make_config
    from ..training.convert import load_base
    from ..training.corpus import read_docs, total_labels

    with plain_errors():
        printing = str(output) == "-"
        if not printing and output.exists() and not force:
            raise ValueError(f"{output} exists. Add --force to replace it.")
        chosen: Sequence[str] = ANAPHOR_COMPONENTS if train is None else COMPONENTS
        if components is not None:
            chosen = [name.strip() for name in components.split(",")]
        if unknown := [name for name in chosen if name not in COMPONENTS]:
            raise ValueError(
                f"No component {unknown[0]!r}. Choose from: {', '.join(COMPONENTS)}."
            )
        if encoder is not None and not encoder.is_dir():
            raise OSError(f"Can't find the encoder's folder {encoder}.")
        nlp = load_base(base)
        labels = None if train is None else total_labels(read_docs(train, nlp))
        plan = Plan(chosen, preset, from_scratch, labels, encoder)
        config, notes = make_config(nlp, base, plan)
        corpora = {"train": train, "dev": dev}
        config["paths"] |= {key: str(path) for key, path in corpora.items() if path}
        for note in notes:
            typer.echo(note, err=printing)
        if printing:
            typer.echo(config.to_str())
            return
        output.parent.mkdir(parents=True, exist_ok=True)
        config.to_disk(output)
        missing = (f" --paths.{k} {k}.spacy" for k, path in corpora.items() if not path)
        typer.echo(
            f"Wrote {output}. Train with:\n"
            f"python -m spacy train {output} --output trained{''.join(missing)}"
        )


def _read(
    paths: list[Path],
    base: str,
    upstream: Path | None,
    encoding: str | None,
    stop_on_errors: bool = False,
) -> tuple[list["Doc"], "Report", list[str]]:
    from ..training.convert import load_base, parse
    from ..training.reading import read_passages
    from ..training.validation import Report

    nlp = load_base(base)
    read = partial(read_lines, encoding=encoding)
    passages, errors = read_passages(paths, upstream, nlp.max_length, read)
    docs, report = [], Report()
    if not (errors and stop_on_errors):
        for passage, doc in zip(passages, parse(nlp, passages), strict=True):
            report.add(passage.where, doc)
            docs.append(doc)
    return docs, report, errors


def _summarize(report: "Report") -> None:
    from ..training.labels import TAUGHT_BY

    typer.echo(f"Good records: {report.records:,}")
    for component, parts in TAUGHT_BY.items():
        sorts = (labels for part in parts.values() for labels in part)
        counts = (f"{labels} {report.labels[labels]:,}" for labels in sorts)
        typer.echo(f"Labels for {component}: {', '.join(counts)}")
    if chains := report.labels["chains"]:
        typer.echo(f"Coreference chains, which help PluralResolver.v1: {chains:,}")
    kinds = report.kinds
    typer.echo(
        f"Labels dropped: {kinds['dropped']:,}. Unreachable: {kinds['unreachable']:,}. "
        f"Records without labels: {kinds['unlabelled']:,}."
    )


def _refuse_bad_data(report: "Report", errors: list[str]) -> None:
    if errors:
        raise ValueError(
            "\n".join([*map(printable, errors), f"Errors to mend: {len(errors):,}"])
        )
    if not report.labels:
        raise ValueError(
            'The data has no gold labels. A record looks like {"text": "Ann met Tom '
            'and they left.", "plurals": [{"word": [16, 20], "kind": "split", '
            '"members": [[[0, 3]], [[8, 11]]]}]}'
        )
