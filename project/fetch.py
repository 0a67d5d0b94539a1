"""Download the upstream corpora at their pinned commits, and verify them."""

import hashlib
import shutil
import tarfile
from http.client import HTTPException
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Annotated, NamedTuple
from urllib.request import urlopen

import typer

_HOST = "https://github.com"
_TIMEOUT = 60
_NOTICES = ("LICENSE", "LICENSE.txt", "LICENSE-MIT", "README.md", "ReadMe.md")

PDNC_NOVELS = (
    "MansfieldPark",
    "NorthangerAbbey",
    "TheSignOfTheFour",
    "TheSportOfTheGods",
    "WhereAngelsFearToTread",
    "WinnieThePooh",
)


class Source(NamedTuple):
    repository: str
    commit: str
    #: The files that we read. A * stands for part of one name.
    patterns: tuple[str, ...]
    #: Of those files' names and contents, since an archive's own bytes may change.
    digest: str

    def uses(self, name: str) -> bool:
        # GUM's Reddit documents come without their words.
        return "GUM_reddit_" not in name and any(
            PurePosixPath("/", name).match(f"/{pattern}") for pattern in self.patterns
        )


SOURCES = {
    "litbank": Source(
        "dbamman/litbank",
        "3e50db0ffc033d7ccbb94f4d88f6b99210328ed8",
        (
            "original/*.txt",
            "coref/tsv/*.ann",
            "coref/tsv/*.txt",
            "quotations/tsv/*.ann",
        ),
        "65efef771aff7260abfd5e9c5b30cbd3a2a1e7c54c287a6ef1951a41a2b961c5",
    ),
    "gum": Source(
        "amir-zeldes/gum",
        "72ce5ac14978a324c2fd18d49484e65292cbe316",
        ("dep/GUM_*.conllu", "dep/GENTLE_*.conllu", "splits.md"),
        "e1df4945ca56abecf5ce6e8586c0544e1aa8525f8547335df6e6da8217ea6495",
    ),
    "ewt": Source(
        "UniversalDependencies/UD_English-EWT",
        "15d613d8447b3478787d4c278730a1e48a945efb",
        ("not-to-release/sources/*/*.xml.conllu", "not-to-release/file-lists/files.*"),
        "5ebb1cad46d95be494b4973a5223a898c775ac1bd884b3b142e7deaa9279f499",
    ),
    "pride-and-prejudice": Source(
        "hardik-vala/pride-and-prejudice",
        "98dea1e78dbabdc2b6a44bae8b921ce0c8883bb0",
        ("orig.txt", "resolved.tsv"),
        "9c13a1c0e24180ca05549028099da475ca47f518f9e0607fc7252f5c70cf4abd",
    ),
    "gap": Source(
        "google-research-datasets/gap-coreference",
        "83135f26025cdd705c04f77e940d0c9201116b80",
        ("gap-development.tsv", "gap-validation.tsv"),
        "039c87e09d4b5c3ebd9bc14242f8d64c73b3b78892f252956c5280842f986ae5",
    ),
    "casino": Source(
        "kushalchawla/CaSiNo",
        "2f6ed4a6a55110152a7699fbaa8150d6036314be",
        ("data/split/casino_train.json", "data/split/casino_valid.json"),
        "f03c85cec27fbe482fdd8bf5c73294fef5106dd46a95de33784a9a02f1b453e6",
    ),
    "sgd": Source(
        "google-research-datasets/dstc8-schema-guided-dialogue",
        "e852981ae34990f4358979625854259302feaa78",
        (
            "dev/dialogues_005.json",
            *(f"train/dialogues_0{n}5.json" for n in (1, 3, 4, 6, 9)),
        ),
        "7d994346375a1e5d02471610c357a913685a79fa02f34b5e79c8c5dccc4a8622",
    ),
    "pdnc": Source(
        "Priya22/project-dialogism-novel-corpus",
        "6fda0a78bda5e9da0854f7befb5dab268abefb7e",
        tuple(
            f"data/{novel}/{file}"
            for novel in PDNC_NOVELS
            for file in ("novel_text.txt", "character_info.csv", "quotation_info.csv")
        ),
        "ed89f59cdb482680eb4fc0c9b7d8472aa32f34098614de3596fccd676a3c76ee",
    ),
    "rust-book": Source(
        "rust-lang/book",
        "917544888a55e4da7109bdba8c88c893c0da70f4",
        ("src/ch*.md",),
        "1f2db3c95deb44023c40760099e5694695fc43f462141e5b3b875247d1f1295a",
    ),
    "canard": Source(
        "aagohary/canard",
        "da8639cee97a50b3c62dc4d7e800c93675731186",
        ("data/release/dev.json",),
        "b8fcb0140c44810b2ced6b96c46a4c43894a02fcfdf3e69acb4d661de6586564",
    ),
    "nfh": Source(
        "yanaiela/num_fh",
        "1e9bb93d1e06a3622fe0a8dd44d8da8c7ed21344",
        ("data/resolution/processed/nfh_dev.jsonl",),
        "ba8bf1c113b99f884fe34f1af9ee6e666bdbcd53c93062c3cffe150620c433a0",
    ),
}


def fetch(source: Source, folder: Path, host: str = _HOST) -> None:
    """Verify the folder, or download it if it is missing. Nothing is overwritten."""
    if folder.exists():
        if content_digest(source, folder) != source.digest:
            raise ValueError(
                f"{folder} differs from {source.repository} at commit {source.commit}. "
                "Check that commit out there, or move the folder away to download it."
            )
        return
    url = f"{host.rstrip('/')}/{source.repository}/archive/{source.commit}.tar.gz"
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder.parent, prefix=".download-") as scratch:
        unpacked = Path(scratch, folder.name)
        try:
            _download(url, source, unpacked)
        except (OSError, HTTPException, tarfile.TarError) as error:
            raise OSError(
                f"Can't download {url} ({error}). Try again, or put a copy of that "
                f"commit in {folder}."
            ) from None
        if content_digest(source, unpacked) != source.digest:
            raise ValueError(
                f"{url} does not hold the files that were pinned, so it was not kept. "
                f"Try again, or put a copy of that commit in {folder}."
            )
        unpacked.rename(folder)


def content_digest(source: Source, folder: Path) -> str:
    files = (file for pattern in source.patterns for file in folder.glob(pattern))
    names = {file.relative_to(folder).as_posix() for file in files}
    digest = hashlib.sha256()
    for name in sorted(filter(source.uses, names)):
        # Git may check the same files out with other line ends.
        content = (folder / name).read_bytes().replace(b"\r\n", b"\n")
        digest.update(name.encode() + b"\0" + hashlib.sha256(content).digest())
    return digest.hexdigest()


def _download(url: str, source: Source, folder: Path) -> None:
    with (
        urlopen(url, timeout=_TIMEOUT) as response,
        tarfile.open(fileobj=response, mode="r|gz") as archive,
    ):
        for member in archive:
            # An archive has one folder at its top, named after the commit.
            parts = PurePosixPath(member.name).parts[1:]
            name = "/".join(parts)
            wanted = name in _NOTICES or source.uses(name)
            if not (wanted and member.isfile()) or ".." in parts:
                continue
            content = archive.extractfile(member)
            assert content is not None
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            with (folder / name).open("wb") as file:
                shutil.copyfileobj(content, file)


def main(
    upstream: Annotated[Path, typer.Argument(help="Gets a folder for each source.")],
    host: Annotated[str, typer.Option(help="GitHub, or a mirror of it.")] = _HOST,
) -> None:
    """Download the sources that the folder lacks, and verify all of them."""
    failed = False
    for name, source in SOURCES.items():
        if not (upstream / name).exists():
            typer.echo(f"Downloading {source.repository}")
        try:
            fetch(source, upstream / name, host)
        except (OSError, ValueError) as error:
            typer.echo(str(error), err=True)
            failed = True
        else:
            typer.echo(f"Verified {upstream / name}")
    if failed:
        raise typer.Exit(1)


if __name__ == "__main__":
    typer.run(main)
