"""Download the public data sets into a folder, checking every file against data.sha256.

probes.tsv and edits.tsv have no public source. Each set keeps its own licence, which comes with
it; SICK's is non-commercial.
"""

import argparse
import http.client
import io
import sys
import tarfile
import urllib.request
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import IO, NamedTuple

from spacy_sts.errors import StorageError, StsError
from spacy_sts.support.storage import checksum, replacing_file

BASE_URL = "https://github.com"
CHECKSUMS = Path(__file__).with_name("data.sha256")


class Repository(NamedTuple):
    """What a commit holds under ``paths`` goes to the local names that start with ``provides``."""

    name: str
    commit: str
    paths: tuple[str, ...]
    provides: tuple[str, ...]


REPOSITORIES = (
    Repository(
        "brmson/dataset-sts",
        "e1d3375f5b3bc24f21aa4e46f96eb379e9fc1081",
        ("data/sts/semeval-sts/", "data/sts/sick2014/"),
        (*(f"semeval/{year}/" for year in range(2012, 2017)), "sick/"),
    ),
    Repository(
        "eduardofv/sts_eval",
        "b4cd273eb2c6cc0de34ebeffebd12ebf155ecff6",
        (
            "data/sources/Sts2017.eval.v1.1.zip",
            "data/sources/Sts2017.gs.zip",
            "data/sources/Stsbenchmark.tar.gz",
        ),
        ("semeval/2017/STS.", "semeval/2017/LICENSE", "semeval/2017/README", "stsb/"),
    ),
    Repository(
        "rgtjf/Semantic-Texual-Similarity-Toolkits",
        "5a041952ffee7b0b04b5559a5b9bf723a7a864c8",
        ("data/translate/sts-ar-ar/googleapi/", "data/translate/sts-en-ar/googleapi/"),
        ("semeval/2017/english-translations/",),
    ),
    Repository(
        "PhilipMay/stsb-multi-mt",
        "30de0dec4ee199b7f42351d3f1a0b19592955385",
        ("data/", "LICENSE"),
        ("stsb-multi/",),
    ),
    Repository(
        "AdaSawilska/NLP_iSTS",
        "05db326b5306c0aff6419ef633e93b64d8b2184a",
        ("data/Semeval2016/",),
        ("ists/",),
    ),
    Repository(
        "verimsu/STSb-TR",
        "e4300854f40d22e84fe9ccc62f2d40c317bbfadb",
        ("data_splits/",),
        ("stsb-tr/",),
    ),
    Repository(
        "google-deepmind/xquad",
        "7d30520c717524000f0d9d2f9c10a069acd9d285",
        ("xquad.",),
        ("xquad/",),
    ),
    Repository(
        "clinc/oos-eval",
        "828f8093932c8fe6ca7936c3d2e52903b1c523de",
        ("data/",),
        ("clinc/",),
    ),
    Repository(
        "megagonlabs/ditto",
        "52985564a93fb11308439516d3e17a033d43ec8f",
        ("data/er_magellan/Structured/",),
        ("records/",),
    ),
    Repository(
        "mizt07/paraphrase-generation",
        "cafd8a31128a70bfcafff4cec6135ab5d4517c30",
        ("data/paws/",),
        ("paws/",),
    ),
    Repository(
        "acmi-lab/counterfactually-augmented-data",
        "6f232a1d2a11462a30ce08fb4825b734ab30828e",
        ("NLI/all_combined/",),
        ("counterfactual-nli/",),
    ),
    Repository(
        "jacoxu/StackOverflow",
        "7c207f51e649fff9e4736610b9d44431bb7ccf00",
        ("rawText/",),
        ("stackoverflow/",),
    ),
    Repository(
        "ryokamoi/wice",
        "ddeb6c183665e2a20c5f03c5aa07f03888b9870f",
        ("data/", "LICENSE"),
        ("wice/",),
    ),
    Repository(
        "piskvorky/gensim",
        "37f90ec121eb7cd401448a947e80953e0c53ccdc",
        ("gensim/test/test_data/lee.cor", "gensim/test/test_data/similarities"),
        ("lee/",),
    ),
)


class FetchError(StsError):
    """A download failed, or did not hold what it should."""


def read_checksums(path: Path) -> dict[str, str]:
    """Checksums by file name, from a list as ``sha256sum`` writes it."""
    entries = (line.split(maxsplit=1) for line in path.read_text(encoding="utf-8").splitlines())
    return {name: digest for digest, name in entries}


def fetch(folder: Path, checksums: Mapping[str, str], base_url: str = BASE_URL) -> None:
    """Download the listed files that the folder lacks. A file that differs is never replaced."""
    missing = {}
    for name, digest in checksums.items():
        if not (folder / name).exists():
            missing[name] = digest
        elif checksum((folder / name).read_bytes()) != digest:
            raise StorageError(f"{folder / name} differs from the published file. Move it away.")
    failures = []
    for repository in REPOSITORIES:
        wanted = {name: missing[name] for name in missing if name.startswith(repository.provides)}
        if wanted:
            try:
                _fetch_repository(repository, wanted, folder, base_url)
            except FetchError as error:
                failures.append(str(error))
    if failures:
        raise FetchError("\n".join([*failures, "Run again to fetch only what is missing."]))


def _fetch_repository(
    repository: Repository, wanted: Mapping[str, str], folder: Path, base_url: str
) -> None:
    url = f"{base_url.rstrip('/')}/{repository.name}/archive/{repository.commit}.tar.gz"
    print(f"Fetching {url}", file=sys.stderr)
    # Files are recognised by checksum, so no name in an archive decides where anything is written.
    for content in _download(url, repository.paths):
        found = checksum(content)
        for name in (name for name, digest in wanted.items() if digest == found):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            with replacing_file(folder / name) as scratch:
                scratch.write_bytes(content)
    if absent := [name for name in wanted if not (folder / name).exists()]:
        raise FetchError(f"{url} holds no file with the checksum of {', '.join(absent)}.")


def _download(url: str, paths: tuple[str, ...]) -> Iterator[bytes]:
    """The content of each file under the paths, and of the files in the archives there."""
    try:
        with urllib.request.urlopen(url, timeout=60) as response:
            for name, file in _tar_files(response):
                # GitHub puts everything in one folder, named after the commit.
                if name.partition("/")[2].startswith(paths):
                    yield from _unpacked(name, file.read())
    except (
        OSError,
        ValueError,
        http.client.HTTPException,
        tarfile.TarError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        raise FetchError(f"Could not fetch {url}: {error}.") from None


def _tar_files(stream: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    with tarfile.open(fileobj=stream, mode="r|gz") as archive:
        for member in archive:
            if member.isfile() and (file := archive.extractfile(member)):
                yield member.name, file


def _unpacked(name: str, content: bytes) -> Iterator[bytes]:
    if name.endswith(".zip"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            yield from map(archive.read, archive.namelist())
    elif name.endswith(".tar.gz"):
        yield from (file.read() for _, file in _tar_files(io.BytesIO(content)))
    else:
        yield content


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder to fill")
    parser.add_argument("--base-url", default=BASE_URL, help="GitHub, or a mirror of its archives")
    parser.add_argument("--checksums", type=Path, default=CHECKSUMS, help="the files to fetch")
    options = parser.parse_args(arguments)
    try:
        checksums = read_checksums(options.checksums)
        fetch(options.data, checksums, options.base_url)
    except (StsError, OSError) as error:
        sys.exit(str(error))
    print(f"{options.data} holds all {len(checksums)} files.")
    print("probes.tsv and edits.tsv have no public source, and are left out.")


if __name__ == "__main__":
    main()
