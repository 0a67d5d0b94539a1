"""What only a real process shows: signals, pipes, terminals and workers."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pytest

pty = pytest.importorskip("pty")

COMMAND = [sys.executable, "-m", "spacy_manaphor", "resolve", "--preset", "fast"]
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
COUNT = 1200


@pytest.fixture
def chats(save):
    texts = (f"Ann met Zoë in room {n} and they left." for n in range(COUNT - 1))
    lines = (json.dumps({"id": n, "text": text}) for n, text in enumerate(texts))
    chat = json.dumps({"messages": [{"role": "Ann", "content": "I met Zoë. We left."}]})
    return save("chats.jsonl", "\n".join([*lines, chat]))


def wait_for_output(process, folder):
    while not any(part.stat().st_size > 5000 for part in folder.glob("*/*.part")):
        assert process.poll() is None
        time.sleep(0.01)


def test_a_killed_run_resumes_with_workers(resolve, chats, tmp_path):
    command = [*COMMAND, "chats.jsonl", "-f", "jsonl", "-o", "out"]
    with subprocess.Popen(command) as process:
        wait_for_output(process, tmp_path / "out")
        process.kill()
    assert not (tmp_path / "out/chats.jsonl").exists()
    [part] = tmp_path.glob("out/*/*.part")
    written = part.read_bytes().count(b"\n")

    result = subprocess.run(
        [*command, "--workers", "2"], text=True, check=True, **PIPES
    )
    # The kill may fall between writing a line and noting that it is written.
    assert result.stderr in [
        f"Resolved {COUNT - done:,} documents; {done:,} documents done before.\n"
        for done in (written, written - 1)
    ]
    expected = resolve("chats.jsonl", "-f", "jsonl", "--preset", "fast").stdout_bytes
    assert (tmp_path / "out/chats.jsonl").read_bytes() == expected


def test_ctrl_c_on_a_terminal_ends_the_bar_and_the_workers_quietly(chats, tmp_path):
    terminal, stderr = pty.openpty()
    with subprocess.Popen(
        [*COMMAND, chats, "-o", tmp_path / "out", "--workers", "2"],
        stdout=subprocess.PIPE,
        stderr=stderr,
        env={**os.environ, "TERM": "xterm"},
        start_new_session=True,
        # A job in the background would pass on that it ignores Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(stderr)
        shown = b""
        while not re.search(rb"0:00:0[1-9]", shown):
            shown += os.read(terminal, 4096)
        os.killpg(process.pid, signal.SIGINT)
        shown += read_to_end(terminal)
    assert process.returncode == 130
    assert b"0 resolved" in shown
    assert b"Traceback" not in shown and b"Warning" not in shown


def read_to_end(terminal):
    """Ends only when every process that shares the terminal has."""
    shown = b""
    with os.fdopen(terminal, "rb", buffering=0) as file, suppress(OSError):
        while chunk := file.read(4096):
            shown += chunk
    return shown


def test_a_closed_pipe_ends_quietly_in_an_ascii_locale(chats):
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    with (
        chats.open("rb") as stdin,
        subprocess.Popen(
            [*COMMAND, "-f", "jsonl"], stdin=stdin, env=os.environ | locale, **PIPES
        ) as process,
    ):
        assert "Zoë" in process.stdout.readline().decode()
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 141
