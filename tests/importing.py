"""Test helpers that invent spreadsheet rows and MARC records, save them and import them."""

import csv
import random

_VOCABULARY = "salt peat moss fern tide lantern harbour orchard quarry meadow glacier violin"
_WORDS = _VOCABULARY.split()
_NAMES = ["Varga", "Okoro", "Lindqvist", "Tanaka", "Moreau", "Haddad", "Novak", "Quill"]


def add(library, *inputs, **options):
    """Import without clustering. Returns how many records were added, updated and unchanged."""
    report = library.add(*inputs, cluster=False, **options)
    return report.added, report.updated, report.unchanged


def save(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def sheet(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def shelf(count, seed=0):
    """Books without ids, whose titles all differ."""
    rng = random.Random(seed)
    return [
        {
            "title": f"The {' '.join(rng.sample(_WORDS, 3))}'s book {seed}{number:04}",
            "author": f"{rng.choice(_NAMES)}, {rng.choice('ABCDE')}.",
            "year": rng.randint(1900, 2020),
            "location": rng.choice(["Stacks", "Annexe", "Reading room"]),
            "call number": f"QK {rng.randint(1, 999)} .V{number}",
            "notes": rng.choice(["worn", "rebound", "gift"]),
        }
        for number in range(count)
    ]


def numbered(rows, first=1):
    return [{"id": str(number)} | row for number, row in enumerate(rows, first)]


def public_titles(library):
    return sorted(row["title"] for row in library.export())


def marc(id, title, status="n", more=""):
    return f"=LDR  00000{status}am a2200000 a 4500\n=001  {id}\n=245  10$a{title}\n{more}\n"
