"""One list of works, gathered from the references that end each chapter."""

import re

from pathlib_core.book import parameters


def bibliography() -> str:
    """A Markdown list in order of author. A work is known by its first author and its year."""
    works: dict[tuple[str, ...], tuple[list[str], list[str]]] = {}
    for notebook in parameters.notebook_names():
        prose = "".join(parameters.cells(notebook)[-1]["source"]).partition("## References")[2]
        for item in prose.split("\n- ")[1:]:
            text = " ".join(item.split())
            key = (text.split()[0].replace("Ș", "S").lower(), *re.findall(r"\((\d{4})\)", text)[:1])
            wordings, chapters = works.setdefault(key, ([], []))
            wordings.append(text)
            chapters.append(f"[{notebook}](/notebooks/{notebook})")
    return "\n".join(
        f"- {max(wordings, key=len)}\\\n  <small>Cited in {', '.join(chapters)}</small>"
        for _, (wordings, chapters) in sorted(works.items())
    )
