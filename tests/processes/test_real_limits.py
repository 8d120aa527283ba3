"""Files past the limit of size, unscaled, are refused by a process that has little memory."""

import gzip
import sys
import zipfile

import pytest

from tests.running import Site

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the cap.")

CAP_MEGABYTES = 400  # less than any of these files holds
MEGABYTE_OF_LINES = b"a line\n\n" * 2**17


def plain(path):
    with path.open("wb") as file:
        file.truncate(501 * 2**20)


def gzipped(path):
    path.write_bytes(gzip.compress(MEGABYTE_OF_LINES) * 20_000)


def zipped(path, name="a.txt", beside=()):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as bundle:
        for other in beside:
            bundle.writestr(other, "")
        with bundle.open(name, "w") as file:
            file.writelines([MEGABYTE_OF_LINES] * 501)


def workbook(path):
    zipped(path, "xl/a", ["[Content_Types].xml"])


def test_a_file_past_500_mb_is_refused_under_a_memory_cap(tmp_path):
    capped = ("prlimit", f"--data={CAP_MEGABYTES * 2**20}", sys.executable, "-m", "evalsite")
    site = Site(tmp_path, capped)
    site.environment["OPENBLAS_NUM_THREADS"] = "1"  # each reserves memory
    files = {"a.txt": plain, "a.txt.gz": gzipped, "a.zip": zipped, "a.xlsx": workbook}
    for name, write in files.items():
        write(tmp_path / name)
        refused = site.attempt("import", "big", "--lang", "en-de", name)
        assert (refused.returncode, "limit of 500 MB" in refused.stderr) == (1, True), (
            refused.stderr
        )
    site.run("import", "small", *site.numbered_files(3, 2)[:2], "sys0.txt", "sys1.txt")
