"""Opens reports in Chromium. Usage: open_report.py BERGWATCH OUTPUT_FOLDER"""
import json
import pathlib
import shutil
import signal
import subprocess
import sys
import tempfile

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
        snapshot = {**model, "snapshot-id": number, "parent-snapshot-id": number - 1, "sequence-number": number,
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


def report(subject, name):
    page = output / f"{name}.html"
    subprocess.run([bergwatch, "report", subject, "-o", page], check=True)
    return page


def look_at(browser, page):
    brightness = {}
    for theme, width in ("light", 1280), ("dark", 1280), ("light", 400):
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
    assert after("const box = versions.querySelector('input'); box.value = 'replace'; box.oninput()") == "1–14 of 14"


signal.alarm(600)  # A browser that hangs fails the check, and does not hold it forever.
output.mkdir(parents=True, exist_ok=True)
with tempfile.TemporaryDirectory() as scratch:
    long = report(long_history(pathlib.Path(scratch, "orders", "metadata")), "long")
pages = [long, report(TABLES / "small_files", "small_files"), report(min(TABLES.glob("types/data/**/*.parquet")), "parquet")]
with Browser() as chromium:
    for each in pages:
        look_at(chromium, each)
    use(chromium, long)
print(f"{len(pages)} reports work in Chromium; the one of {VERSIONS:,} versions has {long.stat().st_size / 1e6:.1f} MB")
