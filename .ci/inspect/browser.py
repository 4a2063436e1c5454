"""One headless Chromium tab, driven over the DevTools pipe."""
import base64
import json
import os
import signal
import subprocess
import tempfile

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--hide-scrollbars", "--remote-debugging-pipe"]


class Browser:
    def __enter__(self):
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        flags = FLAGS + [f"--user-data-dir={self.profile.name}"] + ["--no-sandbox"] * (os.geteuid() == 0)
        # Chromium reads commands from descriptor 3 and answers on 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", *flags, "about:blank"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True)
        self.unread, self.events, self.calls, self.session = b"", [], 0, {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", **target, flatten=True)
        for domain in "Page", "Network", "Log", "Runtime":
            self.call(f"{domain}.enable")
        return self

    def __exit__(self, *_):
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self.profile.cleanup()

    def call(self, method, **params):
        self.calls += 1
        message = {"id": self.calls, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        self.process.stdin.flush()
        while (answer := self._receive()).get("id") != self.calls:
            pass
        assert "error" not in answer, answer
        return answer["result"]

    def open(self, page, theme="light", width=1280, height=900):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)
        self.call("Emulation.setEmulatedMedia", media="screen", features=[{"name": "prefers-color-scheme", "value": theme}])
        self.loading(lambda: self.call("Page.navigate", url=page if isinstance(page, str) else page.resolve().as_uri()))

    def loading(self, action):
        """Does something that loads a page, and waits for that page."""
        self.events.clear()
        action()
        while not self.seen("Page.loadEventFired"):
            self._receive()

    def click(self, selector):
        """With the mouse, so an element that is covered or out of reach is not clicked."""
        x, y = self.value(f"""{{ const element = document.querySelector({json.dumps(selector)});
            element.scrollIntoView({{block: "nearest"}});
            const box = element.getClientRects()[0]; [box.x + box.width / 2, box.y + box.height / 2] }}""")
        for kind in "mousePressed", "mouseReleased":
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def press(self, key, shift=False):
        code = {"Tab": 9, "Enter": 13}[key]
        for kind in "keyDown", "keyUp":
            self.call("Input.dispatchKeyEvent", type=kind, key=key, windowsVirtualKeyCode=code,
                      modifiers=8 * shift, text="\r" * (key == "Enter" and kind == "keyDown"))

    def type(self, selector, text):
        self.click(selector)
        self.value("document.activeElement.select()")
        self.call("Input.insertText", text=text)

    def texts(self, selector):
        """Of the elements that are displayed."""
        return self.value(f"""[...document.querySelectorAll({json.dumps(selector)})]
            .filter(element => element.checkVisibility()).map(element => element.innerText.trim())""")

    def in_view(self, element):
        """Whether all of the element's top edge can be seen, under nothing else."""
        return self.value(f"""{{ const element = {element}, box = element.getBoundingClientRect();
            [box.left + 4, box.right - 4].every(x => element.contains(document.elementFromPoint(x, box.top + 4))) }}""")

    def until(self, expression):
        self.value(f"new Promise(done => setInterval(() => ({expression}) && done(), 50))")

    def copied(self, button):
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)
        self.call("Browser.grantPermissions", permissions=["clipboardReadWrite", "clipboardSanitizedWrite"])
        self.click(button)
        self.until(f"document.querySelector({json.dumps(button)}).textContent === 'Copied'")
        return self.value("navigator.clipboard.readText()")

    def seen(self, method):
        return [event["params"] for event in self.events if event["method"] == method]

    def value(self, expression):
        result = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in result, result
        return result["result"].get("value")

    def screenshot(self, path, height=None):
        clip = {"x": 0, "y": 0, "scale": 1, "width": self.value("innerWidth"),
                "height": height or self.value("document.documentElement.scrollHeight")}
        path.write_bytes(base64.b64decode(self.call("Page.captureScreenshot", clip=clip, captureBeyondViewport=True)["data"]))

    def _receive(self):
        while b"\0" not in self.unread:
            more = self.process.stdout.read1(1 << 20)
            assert more, "Chromium has ended"
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        assert message.get("method") != "Page.javascriptDialogOpening", "the page ran a script from the table"
        if "method" in message:
            self.events.append(message)
        return message
