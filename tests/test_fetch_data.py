import io
import tarfile
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from spacy_sts.support.storage import checksum
from training.data import fetch_data, splits

FILES = {
    "semeval/2016/headlines.test.tsv": b"4\tRain is due.\tIt will rain.\n",
    "sick/SICK_trial.txt": b"pair_ID\tsentence_A\tsentence_B\r\n",
    "semeval/2017/STS.gs.track5.en-en.txt": b"2.4\n",
    "stsb/sts-dev.csv": b"main-news\tdev\n",
    "semeval/2017/english-translations/STS.googleapi.track1.ar-ar.txt": b"One.\tTwo.\n",
    "stsb-multi/LICENSE": b"A licence.\n",
    "ists/train/00-readme.txt": b"Read me.\n",
}


def tarred(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def zipped(name, content):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(name, content)
    return buffer.getvalue()


class Mirror:
    def __init__(self, root):
        self.root = root
        self.data = root / "data"
        self.url = None
        semeval, sick, gold, stsb, translation, licence, readme = FILES.values()
        self.publish(0, {"data/sts/semeval-sts/2016/h.tsv": semeval, "data/sts/sick2014/t": sick})
        self.publish(
            1,
            {
                "data/sources/Sts2017.gs.zip": zipped("gs/track5.txt", gold),
                "data/sources/Stsbenchmark.tar.gz": tarred({"stsbenchmark/sts-dev.csv": stsb}),
            },
        )
        self.publish(2, {"data/translate/sts-ar-ar/googleapi/track1.txt": translation})
        self.publish(3, {"LICENSE": licence, "data/unlisted.csv": b"a,b,1\n"})
        self.publish(4, {"data/Semeval2016/train/2015/00-readme.txt": readme})
        lines = [f"{checksum(content)}  {name}\n" for name, content in FILES.items()]
        (root / "sums").write_text("".join(lines))

    def archive(self, index):
        repository = fetch_data.REPOSITORIES[index]
        return self.root / repository.name / "archive" / f"{repository.commit}.tar.gz"

    def publish(self, index, files):
        self.archive(index).parent.mkdir(parents=True, exist_ok=True)
        self.archive(index).write_bytes(tarred({f"top/{k}": v for k, v in files.items()}))

    def fetch(self):
        sums = self.root / "sums"
        fetch_data.main([f"--data={self.data}", f"--base-url={self.url}", f"--checksums={sums}"])

    def fetched(self):
        paths = (path for path in self.data.rglob("*") if path.is_file())
        return {path.relative_to(self.data).as_posix(): path.read_bytes() for path in paths}


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    mirror = Mirror(tmp_path)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        mirror.url = f"http://127.0.0.1:{server.server_port}"
        yield mirror
        server.shutdown()


def test_fetches_exactly_the_listed_files(mirror, capsys):
    mirror.fetch()
    assert mirror.fetched() == FILES
    assert "probes.tsv" in capsys.readouterr().out


def test_a_second_run_fetches_only_what_is_missing(mirror):
    mirror.fetch()
    (mirror.data / "stsb/sts-dev.csv").unlink()
    for index in (0, 2, 3, 4):
        mirror.archive(index).unlink()
    mirror.fetch()
    assert mirror.fetched() == FILES


def test_a_file_altered_upstream_is_named_and_not_written(mirror):
    mirror.publish(3, {"LICENSE": b"Another licence.\n"})
    with pytest.raises(SystemExit, match="checksum of stsb-multi/LICENSE"):
        mirror.fetch()
    assert set(FILES) - set(mirror.fetched()) == {"stsb-multi/LICENSE"}


def test_failed_downloads_are_all_reported(mirror):
    mirror.archive(0).unlink()
    mirror.archive(1).write_bytes(mirror.archive(1).read_bytes()[:60])
    with pytest.raises(SystemExit, match=r"dataset-sts.*404.*\nCould not fetch .*sts_eval"):
        mirror.fetch()
    assert "ists/train/00-readme.txt" in mirror.fetched()


def test_a_file_edited_locally_is_kept(mirror):
    mirror.fetch()
    (mirror.data / "stsb/sts-dev.csv").write_bytes(b"mine")
    with pytest.raises(SystemExit, match=r"sts-dev\.csv differs"):
        mirror.fetch()
    assert mirror.fetched()["stsb/sts-dev.csv"] == b"mine"


def test_each_listed_file_has_one_source():
    for name in fetch_data.read_checksums(fetch_data.CHECKSUMS):
        assert sum(name.startswith(each.provides) for each in fetch_data.REPOSITORIES) == 1, name


def test_the_list_matches_the_data_sets(shared_data):
    for name, digest in fetch_data.read_checksums(fetch_data.CHECKSUMS).items():
        assert checksum((shared_data / name).read_bytes()) == digest, name


def test_the_splits_need_no_probes(shared_data, tmp_path):
    for entry in shared_data.iterdir():
        if entry.is_dir():
            (tmp_path / entry.name).symlink_to(entry.resolve())
    rows = splits.test_rows(tmp_path)
    assert rows
    assert rows == splits.test_rows(shared_data)[: len(rows)]
