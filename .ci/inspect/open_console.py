"""Uses the console in Chromium, on the demo's data: its own on SQLite, and a second one on PostgreSQL.

Usage: open_console.py BERGWATCH JDBC_URL OUTPUT_FOLDER"""
import contextlib
import csv
import json
import pathlib
import re
import signal
import sqlite3
import subprocess
import sys
import threading
import urllib.request

from browser import Browser

bergwatch, postgres, output = sys.argv[1], sys.argv[2], pathlib.Path(sys.argv[3])
ROWS = "main tbody tr"
ORDERS = "/tables/lake.sales.orders"
direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@contextlib.contextmanager
def running(until, *arguments):
    """Gives the process and what it printed up to the line that has the words."""
    process = subprocess.Popen([bergwatch, *arguments], stdout=subprocess.PIPE, text=True)
    try:
        printed = ""
        while until not in printed:
            line = process.stdout.readline()
            assert line, f"{arguments} has ended: {printed}"
            printed += line
        threading.Thread(target=process.stdout.read, daemon=True).start()
        yield process, printed
    finally:
        process.terminate()
        process.wait()


class Console:
    def __init__(self, browser, name, address):
        self.browser, self.name, self.address = browser, name, address.rstrip("/")

    def open(self, path, **look):
        self.browser.open(self.address + path, **look)

    def follow(self, selector):
        self.browser.loading(lambda: self.browser.click(selector))

    def search(self, **fields):
        for name, text in fields.items():
            self.browser.type(f"input[name={name}]", text)
        self.browser.loading(lambda: self.browser.press("Enter"))

    def text(self, selector):
        return "\n".join(self.browser.texts(selector))

    def watch(self, selector, words):
        """Waits, on the first page, until that has updated itself."""
        self.browser.until(f"document.querySelector({json.dumps(selector)})?.innerText.includes({json.dumps(words)})")

    def export(self, ending):
        link = self.browser.value(f"document.querySelector('a[href^=\"/changes.{ending}\"]').href")
        return direct.open(link).read().decode().splitlines()


def lake(console):
    console.open("/")
    console.watch("#changes", "rolled back")
    console.watch("#stale", "lake.web.clicks")
    console.watch("#maintenance", "240 data files → 1")
    assert "The job is running" in console.text("header")
    assert re.match(r"critical\s+lake.sales.orders\s", console.browser.texts("#alerting tbody tr")[0])


def tables(console):
    names = lambda: console.browser.texts(ROWS + " a.name")
    console.open("/tables")
    assert len(names()) == 5
    console.follow("th a[href*='sort=size']")
    assert names()[0] == "lake.sales.customers"
    console.search(q=" SALES ")
    assert names() == ["lake.sales.customers", "lake.sales.orders"]
    console.search(value="sales")
    assert names() == ["lake.sales.orders"]
    console.browser.open(console.browser.value("location.href"))
    assert names() == ["lake.sales.orders"], "the address does not hold the search"
    console.search(q="nothing")
    assert "No table matches" in console.text(".empty")


def table(console):
    console.open(ORDERS)
    for section, words in {"timeline": "set gc.enabled = false\nmigration-script", "alerts": "sane-total", "schema": "coupon",
                           "properties": "owner", "totals": "order_id", "partitions": "by watermark",
                           "lineage": "lake.finance.revenue", "growth": "with delete files"}.items():
        assert words in re.sub(r"\s*\n\s*", "\n", console.text("#" + section)), (section, console.text("#" + section))
    console.follow(".lane a.breaking")
    assert "country" in console.text(ROWS) and "clean-up-script" in console.text(ROWS), console.text(ROWS)


def views(console):
    console.open("/alerts?rule=view-broken")
    console.follow(ROWS + " a[href^='/alerts/']")
    console.follow(".facts a[href$='top_markets']")
    assert "the column country was dropped" in console.text("#broken") and "LIMIT 3" in console.text("#sql")
    drawn = "[...document.querySelectorAll('.drawing g')].map(box => box.lastChild.textContent)"
    assert console.browser.value(drawn)[-3:] == ["table", "view, broken", "view, broken"], console.browser.value(drawn)
    console.follow(".drawing a[href*='orders']")
    assert console.text("h1") == "lake.sales.orders"
    console.open("/tables?show=views")
    assert console.browser.texts(ROWS + " a.name") == ["lake.finance.top_markets", "lake.sales.by_country"]


def changes(console):
    console.open("/changes")
    console.search(table="lake.sales.customers", property="owner", since="1h")
    assert console.text(".change") == "changed owner: sales → crm"
    assert [(row["old"], row["new"]) for row in csv.DictReader(console.export("csv"))] == [("sales", "crm")]
    assert [json.loads(line)["data"]["new"] for line in console.export("ndjson")] == ["crm"]
    console.open("/changes")
    console.search(actor="migration-script")
    assert console.text(".change") == "set gc.enabled = false"
    console.open("/changes?routine=true")
    first = console.browser.texts(ROWS)
    console.follow("a[rel=next]")
    assert len(first) == 50 and console.browser.texts(ROWS) not in ([], first)


def alerts(console):
    console.open("/alerts")
    console.search(rule="sensitive-property")
    console.follow(ROWS + " a[href^='/alerts/']")
    assert "migration-script" in console.text(".facts")
    assert json.load(direct.open(console.address + "/api/v1/alerts?rule=sensitive-property"))["items"][0]["event"]["data"][
        "console_url"].endswith(console.browser.value("location.pathname"))
    console.follow(".facts a[href^='/changes/']:last-child")
    assert console.text("h1") == "property.changed"


def maintenance(console):
    console.open("/maintenance?table=lake.web.clicks")
    assert console.browser.copied(".copy").startswith("CALL lake.system.rewrite_data_files(table => 'lake.web.clicks'")
    console.open("/maintenance")
    console.follow(".tabs a:last-child")
    assert "cured, " in console.text(ROWS) and "data files → " in console.text(ROWS)
    assert "Data files" in console.text("#gains") and "−" in console.text("#gains")


def keyboard(console):
    browser = console.browser
    console.open("/tables")
    browser.press("Tab")
    assert browser.in_view("document.activeElement") and "Skip" in browser.value("document.activeElement.innerText")
    browser.press("Enter")
    for _ in range(20):
        browser.press("Tab")
        if browser.value("document.activeElement.innerText") == "lake.sales.orders":
            break
    browser.loading(lambda: browser.press("Enter"))
    assert console.text("h1") == "lake.sales.orders"


def looks(console):
    browser = console.browser
    for path in "/", "/tables", ORDERS, "/tables/lake.sales.by_country", "/changes", "/alerts", "/maintenance":
        for theme, width in ("light", 1280), ("dark", 390):
            console.open(path, theme=theme, width=width)
            requested = {event["request"]["url"] for event in browser.seen("Network.requestWillBeSent")}
            assert all(url.startswith((console.address, "data:")) for url in requested), requested
            assert not browser.seen("Log.entryAdded") + browser.seen("Runtime.exceptionThrown"), browser.events
            assert browser.value("[document.documentElement, ...document.querySelectorAll('nav, .list, .pane')]"
                                 ".every(box => box.scrollWidth <= box.clientWidth)"), f"{path} is wider than {width}"
            red = browser.value("+getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]")
            assert red < 60 if theme == "dark" else red > 200
            browser.screenshot(output / f"{console.name}{path.replace('/', '-')}-{width}.png")


def make_trouble(config):
    """Silences a table, then drops it, renames another and breaks a third, as the demo's catalog would store that."""
    subprocess.run([bergwatch, "silence", "lake.scratch.*", "--for", "1h", "--reason", "<b>tidying</b>", "-c", config], check=True)
    with contextlib.closing(sqlite3.connect(config.with_name("catalog.db"))) as catalog, catalog:
        catalog.execute("DELETE FROM iceberg_tables WHERE table_name = 'export'")
        catalog.execute("UPDATE iceberg_tables SET table_name = 'clients' WHERE table_name = 'customers'")
        catalog.execute("UPDATE iceberg_tables SET metadata_location = metadata_location || '.gone' WHERE table_name = 'revenue'")


def trouble(console):
    console.open("/")
    console.browser.value("document.querySelector('#alerting h2 a').focus()")
    console.watch("#failing", "lake.finance.revenue")
    console.watch(".figures", "1 more silenced")
    assert console.browser.value("document.activeElement.matches('#alerting h2 a')"), "an update took the focus away"
    console.open("/alerts")
    console.follow(".tabs a:nth-child(2)")
    assert "table-dropped" in console.text(ROWS) and "<b>tidying</b>" in console.text("#silences")
    console.open("/tables/lake.scratch.export")
    assert "was dropped" in console.text(".warning") and "append" in console.text("#timeline")
    console.open("/tables/lake.sales.customers")
    assert console.text("h1") == "lake.sales.clients" and "sales → crm" in console.text("#timeline")


def fail(*_):
    raise TimeoutError("the check hangs")


signal.signal(signal.SIGALRM, fail)
signal.alarm(420)
output.mkdir(parents=True, exist_ok=True)
with running("That was the story", "demo") as (_, story), Browser() as chromium:
    config = pathlib.Path(re.search(r"Configuration +(\S+)", story)[1])
    second = config.with_name("postgres.yaml")
    second.write_text(re.sub(r"console:\n(  .*\n)+", f"console: {{port: 0, database: '{postgres}'}}\n", config.read_text()))
    with running("console is at", "console", "--config", second) as (process, greeting):
        consoles = [Console(chromium, "sqlite", re.search(r"Console +(\S+)", story)[1]),
                    Console(chromium, "postgres", greeting.split()[-1])]
        for each in consoles:
            for use in lake, tables, table, views, changes, alerts, maintenance, keyboard, looks:
                use(each)
        make_trouble(config)
        for each in consoles:
            trouble(each)
        consoles[1].open("/")
        process.terminate()
        assert process.wait() == 0
        chromium.until("!document.getElementById('offline').hidden")
print("The console works in Chromium, on SQLite and on PostgreSQL")
