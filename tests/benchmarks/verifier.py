"""The verifier in Chromium, from choosing a file to its verdict, beside CPython's audit."""

import sys
import time
from pathlib import Path

from measuring import race, save, show, simulated

from wealwoe.auditing.together import audit_files
from wealwoe.trust.evidence_file import read_evidence
from wealwoe_adapters.receipts import is_signed, verify
from wealwoe_adapters.web.verifier.bundle import bundle
from wealwoe_adapters.web.verifier.runtime import read_pyodide
from wealwoe_adapters.web.verifier.site import write_site

sys.path.append(str(Path(__file__).parents[1]))

WATCH_FOR_STALLS = """() => {
    let last = performance.now();
    window.stall = 0;
    setInterval(() => {
        window.stall = Math.max(window.stall, performance.now() - last);
        last = performance.now();
    }, 10);
}"""


def main(folder, records):
    from support.browser import chromium
    from support.node import npm_package
    from support.verifier import Campaign, web_host

    write_site(folder / "site", read_pyodide(npm_package("pyodide")), bundle())
    evidence = folder / "evidence.json"
    evidence.write_bytes(Campaign().play(records).evidence("ann"))
    files = {
        "a log": save(simulated(records // 2), folder / "simulated.wwlog", records),
        "evidence, all signed and witnessed": evidence,
    }
    with web_host(folder / "site") as host, chromium() as browser:
        for kind, path in files.items():
            (peer,) = race(lambda path=path: clean_audit(path), rounds=2)
            started, judged, read, stall = visit(browser, host.url, path)
            ours = (
                f"{judged:.1f} s, after {started:.1f} s to start; search {read:.1f} s later; "
                f"longest stall {stall:.0f} ms"
            )
            measure = f"Verifier, {records:,} records of {kind}"
            show(measure, ours, f"CPython {peer:.2f} s", judged / peer, "≤ 20 s")


def clean_audit(path):
    files = [read_evidence(path.read_bytes())]
    assert audit_files(files, is_signed=is_signed, verify=verify)[0].ok


def visit(browser, url, path):
    page = browser.new_context().new_page()
    page.set_default_timeout(200_000)
    times = [time.perf_counter()]

    def wait(locator):
        locator.wait_for()
        times.append(time.perf_counter())
        return times[-1] - times[-2]

    page.goto(url)
    started = wait(page.get_by_text("it opens offline too"))
    page.evaluate(WATCH_FOR_STALLS)
    page.locator("input[type=file]").set_input_files(path)
    judged = wait(page.get_by_role("heading", name="followed the rules"))
    read = wait(page.locator(".found li").first)
    stall = page.evaluate("window.stall")
    page.context.close()
    return started, judged, read, stall
