"""The main paths in WebKit and Firefox. Chromium takes these, and the rest, in tests/browser."""

from cart.cli import main
from cart.figures import FIGURES, draw
from tests.browser.hosts import plain_host

TABLE = "größe;alter;krank\n" + "".join(
    f"{150 + i * 7 % 41},5;{20 + i * 11 % 53};{'ja' if i * 7 % 41 > 35 else 'nein'}\n"
    for i in range(160)
)

# Needs every pack, tries the page's security policy, and turns the model upside down.
REMEDY = """
import statistics, js, python_calamine
request = js.XMLHttpRequest.new()
try:
    request.open("GET", "ADDRESS", False)
    request.send()
except Exception:
    print(f"median {statistics.median([1, 2, 3])}, no network")
def resample(X, y, rng): return X, ~y
"""


def load_table(lab, folder):
    (folder / "patients.csv").write_bytes(TABLE.encode("cp1252"))
    lab.pick("table", folder / "patients.csv")
    lab.reader.until(lambda: "größe" in lab.text("[data-chooser]"))
    assert lab.live().chips()["roc_auc"] > 0.95


def test_every_figure_is_live_and_equals_native_python(reader, address):
    reader.open(address)
    for name in FIGURES:
        reader.figure(name).matches(draw(name).numbers)
    reader.figure("threshold").fill("threshold", "0.05").live().matches(
        draw("threshold", threshold=0.05).numbers
    )


def test_the_lab(reader, address, tmp_path):
    reader.open(f"{address}#lab")
    lab = reader.figure("lab").fill("threshold", "0.4").live()
    link = lab.press("link").dialog()

    colours = reader.colours(lab.download("png"))
    assert sum(red > blue + 30 for red, _, blue in colours) > 50  # The rare class.
    assert sum(blue > red + 10 for red, _, blue in colours) > 50

    load_table(lab, tmp_path)
    plain = lab.chips()
    (tmp_path / "lab.json").write_bytes(lab.download("save"))

    with plain_host(tmp_path) as other:
        lab.fill("code", REMEDY.replace("ADDRESS", other.url)).press("run")
        reader.until(lambda: lab.text("[data-output]") not in ("", "Running…"))
    assert "median 2, no network" in lab.text("[data-output]")
    assert other.requests == []
    reader.until(lambda: lab.chips().get("roc_auc", 1) < 0.5)

    lab.pick("saved", tmp_path / "lab.json")
    reader.until(lambda: lab.chips().get("roc_auc", 0) > 0.5)
    lab.live().matches(plain)

    reader.reload()
    lab = reader.figure("lab")
    lab.matches(plain)
    lab.press("undo")  # of Open lab
    reader.until(lambda: "python_calamine" in lab.find('[name="code"]').get_attribute("value"))

    reader.open(link)
    reader.figure("lab").matches(draw("lab", threshold=0.4).numbers)


def test_a_decision_its_rows_and_the_editor(reader, address, tmp_path):
    reader.open(f"{address}#lab")
    lab = reader.figure("lab")
    load_table(lab, tmp_path)
    lab.fill("miss", "25000").live().find('.lab-steps [data-go="decision"]').click()
    reader.until(lambda: lab.find(".decision").get_attribute("data-answer") == "done")
    reader.run("arguments[0].click()", lab.find('.decision [data-cell="tp"] button'))
    reader.until(lambda: "größe = " in lab.text(".decision [data-list]"))
    report, costs = tmp_path / "report.html", ["--miss=25000", "--false-alarm=1"]
    assert main(["decide", str(tmp_path / "patients.csv"), *costs, f"--report={report}"]) == 0
    assert lab.download("report") == report.read_bytes()

    reader.run("arguments[0].scrollIntoView()", lab.find(".editor"))
    reader.until(lambda: "def resample" in lab.text(".cm-content"))


def test_one_visit_is_enough(reader, dist, tmp_path):
    with plain_host(dist) as host:
        reader.open(host.url)
        reader.until(lambda: reader.run("return navigator.serviceWorker.controller !== null"))
    reader.open(f"{host.url}index.html?from=course#lab")  # Never fetched, so in no HTTP cache.
    load_table(reader.figure("lab"), tmp_path)
