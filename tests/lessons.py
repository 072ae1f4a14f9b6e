"""The lesson on fraud that the tests of every interface share."""

import csv
import io
import shutil

import numpy as np

from tests.support import ROOT

FRAUD = ROOT / "tests" / "formats" / "lesson-1.md"

# Drops files, given as names and bytes, as a browser does. No driver can drag from the desktop.
DROP = """(files) => {
  const dataTransfer = new DataTransfer();
  for (const [name, data] of files) dataTransfer.items.add(new File([new Uint8Array(data)], name));
  const event = new Event("drop", { bubbles: true, cancelable: true });
  document.body.dispatchEvent(Object.assign(event, { dataTransfer }));
}"""


def to_drop(*paths):
    return [[path.name, list(path.read_bytes())] for path in paths]


def payments(rows=900):
    """`refunded` gives the label away, and the lesson leaves it out."""
    rng = np.random.default_rng(0)
    fraud = rng.random(rows) < 0.08
    amount, distance = rng.lognormal(3 + fraud, 0.8), rng.lognormal(1 + 1.2 * fraud, 1)
    cells = zip(amount, distance, fraud.astype(int), strict=True)
    lines = (f"{a:.2f},{d:.1f},{f},{f}\n" for a, d, f in cells)
    return "amount,distance,refunded,fraud\n" + "".join(lines)


def fraud_files(folder):
    """The lesson, and its table beside it."""
    shutil.copy(FRAUD, folder / "fraud.md")
    (folder / "payments.csv").write_text(payments())
    return folder / "fraud.md", folder / "payments.csv"


def marks(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"), newline="")))


# What each writes for tasks 1 and 2, and the threshold that they choose in the lab.
STUDENTS = {
    "s1": ("Nearly all are honest.", "98%", "0.05"),
    "s2": ("<b>Luck</b>", "0.5", "0.2"),
    "s3": ("=1+1", "", "0.7"),
}
