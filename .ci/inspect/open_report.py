"""Opens reports in Chromium. Usage: open_report.py BERGWATCH OUTPUT_FOLDER"""
import json
import os
import pathlib
import shutil
import signal
import subprocess
import sys
import tempfile

import pyarrow.parquet
from browser import Browser

TABLES = pathlib.Path("connectors/src/test/resources/tables")
VERSIONS = 10_000
MARKUP = "\"'></code></script><img src=x onerror=alert(1)><b id=injected>&amp;"
bergwatch, output = sys.argv[1], pathlib.Path(sys.argv[2])


def long_history(folder):
    """The orders table, with a commit every ten minutes, and markup in a column's name and in properties."""
    shutil.copytree(TABLES / "orders/metadata", folder, ignore=shutil.ignore_patterns("*.json"))
    table = json.loads(max((TABLES / "orders/metadata").glob("*.json")).read_text())
    model, start = table["snapshots"][-1], table["last-updated-ms"] - VERSIONS * 600_000
    table.update({"snapshots": [], "snapshot-log": [], "metadata-log": [], "last-sequence-number": VERSIONS})
    for number in range(1, VERSIONS + 1):
        time, compacts, files = start + number * 600_000, number % 700 == 0, number // 20 + number % 700
        summary = {"operation": "replace" if compacts else "append", "engine-name": "flink", "added-data-files": "1",
                   "total-data-files": str(files), "total-files-size": str(number * 9_000_000)}
        snapshot = {**model, "snapshot-id": number, "parent-snapshot-id": number - 1 or None, "sequence-number": number,
                    "timestamp-ms": time, "summary": summary}
        # Expired in batches, as a real table's are; that also keeps these files small.
        table["snapshots"] = (table["snapshots"] if number % 5 else table["snapshots"][-1:]) + [snapshot]
        table.update({"last-updated-ms": time, "current-snapshot-id": number,
                      "snapshot-log": [{"timestamp-ms": time, "snapshot-id": number}],
                      "refs": {"main": {"snapshot-id": number, "type": "branch"}}})
        if number % 2500 == 17:
            table["properties"]["key" + MARKUP] = f"value {number}{MARKUP}"
        if number == 6000:
            table["last-column-id"] += 1
            table["schemas"][0]["fields"].append(
                {"id": table["last-column-id"], "name": "column" + MARKUP, "type": "string", "required": False})
        head = folder / f"v{number}.metadata.json"
        head.write_text(json.dumps(table))
        entry = {"timestamp-ms": time, "metadata-file": f"{table['location']}/metadata/{head.name}"}
        table["metadata-log"] = table["metadata-log"][-19:] + [entry]
    return head


def wide_file(path):
    """150 columns in 40 row groups. One holds a long string, and the largest is not the first."""
    columns = {f"c{number}": range(400) for number in range(148)}
    columns |= {"long": ["x" * 300] * 400, "largest": [os.urandom(100).hex() for _ in range(400)]}
    pyarrow.parquet.write_table(pyarrow.table(columns), path, row_group_size=10)
    return path


def report(subject, name):
    page = output / f"{name}.html"
    subprocess.run([bergwatch, "report", subject, "-o", page], check=True)
    return page


def look_at(browser, page):
    brightness = {}
    for theme, width in ("light", 1280), ("dark", 1280), ("light", 390):
        browser.open(page, theme, width)
        requested = {event["request"]["url"] for event in browser.seen("Network.requestWillBeSent")}
        assert requested - {"data:,"} == {page.resolve().as_uri()}, requested
        assert not browser.seen("Log.entryAdded") + browser.seen("Runtime.exceptionThrown"), browser.events
        assert browser.value("document.documentElement.scrollWidth") <= width, f"{page} is wider than {width}"
        brightness[theme] = browser.value("+getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]")
        browser.screenshot(output / f"{page.stem}-{theme}-{width}.png")
    assert brightness["dark"] < 60 and brightness["light"] > 200, brightness
    browser.value("document.querySelector('.theme').click()")
    assert browser.value("getComputedStyle(document.documentElement).colorScheme") == "dark"


def use(browser, page):
    def after(action):
        browser.value(f"{{ const versions = document.querySelector('#versions'); {action} }}")
        return browser.value("document.querySelector('#versions output').value")

    browser.open(page)
    assert after("") == "1–100 of 10,000"
    assert browser.value("document.querySelectorAll('img, #injected').length") == 0
    for section, name in ("schema", "column"), ("properties", "key"), ("properties", "value 17"):
        assert name + MARKUP in browser.value(f"document.querySelector('#{section}').innerText")
    assert after("versions.querySelector('button.property').click()") == "1–4 of 4"
    assert after("document.querySelector('.lane.schema a').click()") == "4,001–4,100 of 10,000"
    assert "v6000" in browser.value("document.querySelector('tr.found').innerText")
    browser.type("#versions input", " replace ")
    assert after("") == "1–14 of 14"

    # The search box is reached from below, while it is under the sticky bar.
    browser.value("""{ const chip = document.querySelector('#versions .tools button');
        scrollTo(0, chip.getBoundingClientRect().top + scrollY); chip.focus({preventScroll: true}) }""")
    browser.press("Tab", shift=True)
    assert browser.value("document.activeElement.type") == "search" and browser.in_view("document.activeElement")

    browser.call("Emulation.setEmulatedMedia", media="print")
    assert browser.value("[...document.querySelectorAll('#versions tbody tr')].filter(row => row.checkVisibility()).length") == VERSIONS

    browser.open(page, width=390)
    edges = browser.value("""[...document.querySelectorAll('#properties .pane')[1].querySelectorAll('td')]
        .map(cell => cell.getBoundingClientRect().right)""")
    assert len(edges) == 20 and max(edges) <= 390, edges


def use_short(browser, page):
    browser.open(page)
    browser.click(".lane.append a")
    assert browser.in_view("document.querySelector('tr.found')")


def copy_a_statement(browser, page):
    browser.open(page)
    assert browser.copied(".copy") == browser.texts(".statement")[0]
    assert "--spark-table" in browser.texts("#maintenance .warning")[0]


def use_wide(browser, page):
    browser.open(page)
    browser.click("#columns th:nth-child(6) button")
    assert browser.texts("#columns tbody td:first-child")[0] == "largest"
    browser.value("{ const group = document.querySelector('#column-chunks select'); group.value = '39'; group.onchange() }")
    assert browser.texts("#column-chunks output") == ["1–100 of 150"]
    assert set(browser.texts("#column-chunks tbody td:first-child")) == {"39"}
    browser.type("#column-chunks input", "long")
    assert browser.value("{ const pane = document.querySelector('#column-chunks .pane'); pane.scrollWidth <= pane.clientWidth }")


signal.alarm(600)  # A browser that hangs fails the check, and does not hold it forever.
output.mkdir(parents=True, exist_ok=True)
with tempfile.TemporaryDirectory() as scratch:
    long = report(long_history(pathlib.Path(scratch, "orders", "metadata")), "long")
    wide = report(wide_file(pathlib.Path(scratch, "wide.parquet")), "wide")
short, small_files = report(TABLES / "orders", "short"), report(TABLES / "small_files", "small_files")
pages = [long, short, small_files, wide, report(min(TABLES.glob("types/data/**/*.parquet")), "parquet")]
with Browser() as chromium:
    for each in pages:
        look_at(chromium, each)
    use(chromium, long)
    use_short(chromium, short)
    copy_a_statement(chromium, small_files)
    use_wide(chromium, wide)
print(f"{len(pages)} reports work in Chromium; the one of {VERSIONS:,} versions has {long.stat().st_size / 1e6:.1f} MB")
