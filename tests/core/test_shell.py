"""Quoting, checked against the shells that are installed."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from reviewer.core.shell import command_line

WORDS = [
    *("C:\\My data\\安全 帽\\a&b (1).json", "%PATH%", "C:\\100%\\a b\\%", "$HOME $(a)", "a`n", "it's"),
    *(
        "“安全” ‘帽’",
        "--hide=-x",
        "--hide=-a.b c",
        "a,b;c|d",
        "@a",
        "#a",
        "^a",
        "*",
        "0.50",
        "640x640",
        "C:\\",
    ),
    '12" pipe & $more',
]
SHELLS = {"posix": ["sh", "-c"], "powershell": ["pwsh", "-NoProfile", "-Command"], "cmd": ["cmd"]}


@pytest.mark.parametrize("shell", SHELLS)
def test_the_shell_passes_on_every_argument_as_it_is(shell):
    if not shutil.which(SHELLS[shell][0]):
        pytest.skip("this shell is not installed")
    wines_cmd = shell == "cmd" and "WINEPREFIX" in os.environ  # It mishandles ^% between quoted parts.
    words = [word for word in WORDS if not (wines_cmd and "100%" in word)]
    line = command_line(
        [sys.executable, "-c", "import json, sys; print(json.dumps(sys.argv[1:]))", *words], shell
    )
    command = line if shell == "cmd" else [*SHELLS[shell], "& " * (shell == "powershell") + line]
    environment = os.environ | {"POWERSHELL_TELEMETRY_OPTOUT": "1"}
    assert json.loads(subprocess.check_output(command, shell=shell == "cmd", env=environment)) == words


@pytest.mark.parametrize(
    ("word", "cmd", "powershell"),
    [
        (r"C:\data\a.json", r"C:\data\a.json", r"C:\data\a.json"),
        (r"C:\R&D 数据\a", r'"C:\R&D 数据\a"', r'"C:\R&D 数据\a"'),
        (r"C:\%TEMP%\a b", r'"C:\\"^%"TEMP"^%"\a b"', r'"C:\%TEMP%\a b"'),
        (r"\\host\c$\it's", '"\\\\host\\c$\\it\'s"', r"'\\host\c$\it''s'"),
        ('12" a&b', '"12"" a&b"', "'12\" a&b'"),
    ],
)
def test_the_windows_shells_differ_only_where_they_must(word, cmd, powershell):
    assert (command_line([word], "cmd"), command_line([word], "powershell")) == (cmd, powershell)
