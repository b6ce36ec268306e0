"""Whole books, from an empty cache and unchanged; each student notebook; and `pathbook --help`.

    python benchmarks/books.py [--editions NAME ...] [--keep DIR]

Times are wall seconds of a new process. Set PATHBOOK_DATA, or the tcga edition's time includes its
downloads. A student notebook runs unanswered under papermill, each from an empty cache.
"""

import argparse
import tempfile
from pathlib import Path

from processes import BIN, seconds


def books(editions, folder):
    for edition in editions:
        command = [BIN / "pathbook", "build", "--edition", edition, "--out", edition]
        cold, again = (seconds(command, folder, folder / f"{edition}-cache") for _ in range(2))
        print(f"{edition:<6} cold {cold:6.0f} s  unchanged {again:4.1f} s", flush=True)


def course(folder):
    seconds([BIN / "pathbook", "course", "course"], folder, folder / "course-cache")
    for notebook in sorted((folder / "course").glob("*.ipynb")):
        with tempfile.TemporaryDirectory() as scratch:
            taken = seconds([BIN / "papermill", notebook, "out.ipynb"], scratch, Path(scratch, "c"))
        print(f"{notebook.stem:<28}{taken:5.1f} s", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--editions", nargs="+", default=["demo", "tcga"])
    parser.add_argument("--keep", type=Path, help="A new folder to leave the books and caches in.")
    chosen = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (chosen.keep or Path(scratch, "books")).absolute()
        folder.mkdir()
        books(chosen.editions, folder)
        course(folder)
        print(f"pathbook --help {seconds([BIN / 'pathbook', '--help'], folder, scratch):.2f} s")


if __name__ == "__main__":
    main()
