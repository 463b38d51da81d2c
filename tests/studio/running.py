"""The real studio in a process of its own, for tests and benchmarks."""

import os
import signal
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

ROOT = Path(__file__).parents[2]
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
UNWANTED_FEATURES = [
    # Each window would load the address bar's pop-ups, which takes longer than our pages do.
    "PreloadTopChromeWebUI",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxPopup",
    # Chromium heeds only the last such list, so these are repeated from Playwright's own.
    "AimEnabled",
    "AvoidCorsURLLoaderRestartOnRedirect",
    "AvoidUnnecessaryBeforeUnloadCheckSync",
    "DestroyProfileOnBrowserClose",
    "HttpsFirstBalancedModeAutoEnable",
    "HttpsUpgrades",
    "LensOverlay",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PaintHolding",
    "PreconnectToSearch",
    "ThirdPartyStoragePartitioning",
]
QUIET = [
    f"--disable-features={','.join(UNWANTED_FEATURES)}",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


class Running:
    def __init__(self, folder, *args):
        self.process = self.start(folder, ["studio", "--no-open", *map(str, args)])
        self.address = self.process.stdout.readline().strip()
        assert self.address, self.process.stderr.read()
        parts = urlsplit(self.address)
        self.port, self.origin = parts.port, f"http://{parts.netloc}"
        self.token = parts.query.removeprefix("token=")
        self.cookie = f"balance-token-{self.port}={self.token}"
        self.errors = None

    def start(self, folder, args):
        return subprocess.Popen(
            [sys.executable, "-m", "balance", *args],
            cwd=folder,
            env=os.environ | {"PYTHONPATH": str(ROOT)},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def ask(self, path, **headers):
        """The connection, with the request sent."""
        connection = HTTPConnection("127.0.0.1", self.port, timeout=120)
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request("GET", path, headers={"Cookie": self.cookie} | headers)
        return connection

    def get(self, path, **headers):
        connection = self.ask(path, **headers)
        try:
            response = connection.getresponse()
            return response.status, response.headers, response.read()
        finally:
            connection.close()

    def stop(self, how=signal.SIGTERM):
        """What it wrote to stderr. Workers share that, so this returns only once all have ended."""
        if self.errors is None:
            self.process.send_signal(how)
            try:
                self.errors = self.process.communicate(timeout=20)[1]
            finally:
                self.process.kill()
        return self.errors
