"""Each function of `reviewer.core.tuning`, on against off, in turns. The window needs a display, as in:

xvfb-run -s "-screen 0 1920x1080x24" python packaging/run.py bench tuning
"""

import argparse
import json
import os
import statistics
import sys
import tempfile
import threading
import time
from collections import defaultdict
from pathlib import Path

from reviewer.core import tuning

OF_COMMANDS = ("use_one_blas_thread", "collect_less_often", "reuse_large_blocks", "exit_without_cleanup")
OF_THE_WINDOW = (
    *("share_one_heap", "release_free_memory", "switch_threads_sooner"),
    *("forget_source_text", "freeze_live_objects", "lower_thread_priority"),
)


def repaint_ms(window, busy, threads):
    """The median time to paint the whole window, while some threads call `busy` again and again."""
    from tests.benchmarks.harness import median_ms

    stop = threading.Event()

    def work():
        while not stop.is_set():
            busy()

    workers = [threading.Thread(target=work) for _ in range(threads)]
    for worker in workers:
        worker.start()
    taken = median_ms(window.repaint, 5)
    stop.set()
    for worker in workers:
        worker.join()
    return taken


def use_window(request):
    """Open every panel, change the IoU ten times, and rest until memory has been released."""
    import gc
    import hashlib

    from reviewer.gui import app
    from tests.benchmarks.window_probe import spin, tabs
    from tests.gui.driver import Driver

    _, window = app.start(request)
    driver = Driver(window)
    spin(0.1, lambda: window.session and driver.idle())
    tabs(driver)
    window.show_image()
    for step in range(10):
        window.session.set(iou=0.3 + step / 20)
        spin(0.05, driver.idle)
    spin(11)
    measured = {"resting MB": int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6}
    start = time.thread_time()
    gc.collect()
    measured["full collection ms"] = (time.thread_time() - start) * 1000
    measured["paint beside Python ms"] = repaint_ms(window, lambda: sum(range(100)), 1)
    block = bytes(1 << 24)

    def native():  # as a model's worker, it leaves the GIL free
        tuning.lower_thread_priority()
        hashlib.sha256(block)

    measured["paint beside native work ms"] = repaint_ms(window, native, 2 * os.cpu_count())
    print(json.dumps(measured), flush=True)
    os._exit(0)


def child(off, *arguments):
    """`reviewer ARGUMENTS`, without one function."""
    from reviewer.cli import program

    setattr(tuning, off, lambda *_: None)
    if arguments[0] != "score":
        tuning.use_one_blas_thread()  # `program` would call it too late, after NumPy has loaded
        from reviewer.gui import app

        app.run = use_window
    sys.argv[1:] = arguments
    sys.exit(program())


def compare(title, names, arguments, rounds, home):
    """Print the medians and ranges. `home()` gives each run its cache and settings."""
    from tests.benchmarks.harness import run_process

    results = defaultdict(lambda: defaultdict(list))
    for _ in range(rounds):
        for off in ("nothing", *names):
            before = os.times()
            output, _, peak = run_process(
                ["-c", "import sys, tests.benchmarks.tuning as t; t.child(*sys.argv[1:])", off, *arguments],
                REVIEWER_HOME=home(),
                PROBE_START="0",
            )
            measured = {"processor ms": (sum(os.times()[2:4]) - sum(before[2:4])) * 1000, "peak MB": peak}
            for key, value in (measured | ({} if arguments[0] == "score" else json.loads(output))).items():
                results[key][off].append(value)
    for key, by_name in results.items():
        print(f"{title}: {key}")
        for off, values in by_name.items():
            spread = f"{min(values):.0f} to {max(values):.0f}"
            print(f"  without {off}: {statistics.median(values):.0f} ({spread})", flush=True)


def main():
    from tests.benchmarks.harness import workload_folder
    from tests.benchmarks.window import workload

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--commands", type=int, default=15, metavar="ROUNDS")
    parser.add_argument("--window", type=int, default=3, metavar="ROUNDS")
    args, folder = parser.parse_args(), workload_folder("M")
    with tempfile.TemporaryDirectory() as scratch:
        score = ["score", folder / "labels.json", "-p", folder / "predictions.json", "--json"]
        compare("score M, first", OF_COMMANDS, score, args.commands, lambda: tempfile.mkdtemp(dir=scratch))
        compare("score M, repeat", OF_COMMANDS, score, args.commands, lambda: scratch)
        opened = workload(Path(scratch), "M", 5000)
        compare("window on M", OF_THE_WINDOW, opened, args.window, lambda: tempfile.mkdtemp(dir=scratch))


if __name__ == "__main__":
    main()
