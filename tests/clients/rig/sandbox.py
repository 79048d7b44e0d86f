"""Runs a command in new network, process and mount namespaces, beside the model, a remote server and the app.

The command has loopback only, and no variables but those it is given. The real home, /tmp, /run and the clients'
folders in /etc are covered over.
"""

from __future__ import annotations

import json
import os
import pwd
import subprocess
import sys
import tempfile
import threading
from dataclasses import asdict, dataclass
from pathlib import Path

from .app import App
from .mcp_server import RemoteServer
from .mock_model import Call, Json, MockModel, Step

SUITE = Path(__file__).resolve().parents[1]
SYSTEM_PATH = "/usr/bin:/bin:/usr/sbin:/sbin"
TIMEOUT_SECONDS = 180

# Always free, as the network namespace is new.
MODEL_PORT = 18080
REMOTE_PORT = 18081

COVERED_IN_ETC = ["claude-code", "codex", "gemini-cli", "github-copilot", "opencode", "qwen-code", "toolsluice"]


@dataclass
class Job:
    command: list[str]
    env: dict[str, str]
    cwd: str
    visible: list[str]  # folders that stay in sight under a covered one
    script: list[Call]
    record: str  # where the remote server notes its calls
    app_socket: str


@dataclass
class Run:
    status: int | None  # None: stopped at the timeout
    stdout: str
    stderr: str
    steps: list[Step]
    tools: dict[str, Json]  # the definitions that the model was offered
    held: list[Json]  # the notices of the calls that were put to the app

    @property
    def output(self) -> str:
        return self.stdout + self.stderr


def run(job: Job) -> Run:
    unshare = ["unshare", "--net", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"]
    unshare += ["--map-root-user"] if os.getuid() else []
    real_home = pwd.getpwuid(os.getuid()).pw_dir
    reply = subprocess.run(
        [*unshare, sys.executable, "-B", "-m", __name__, real_home],
        input=json.dumps(asdict(job)),
        cwd=SUITE,
        env={"PATH": SYSTEM_PATH},
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    fields = json.loads(reply.stdout)
    return Run(**fields | {"steps": [Step(**step) for step in fields["steps"]]})


def cover(covered: list[str], visible: list[str]) -> None:
    handles = {path: os.open(path, os.O_PATH) for path in sorted(visible)}
    for path in filter(os.path.isdir, covered):
        subprocess.run(["mount", "-n", "-t", "tmpfs", "tmpfs", path], check=True)
    for path, handle in handles.items():
        if not os.path.exists(path):
            os.makedirs(path)
            bind = ["mount", "-n", "--no-canonicalize", "--bind", f"/proc/self/fd/{handle}", path]
            subprocess.run(bind, pass_fds=[handle], check=True)


def run_inside(job: Job, real_home: str) -> Run:
    """Runs as process 1 of the new namespaces, so whatever the command leaves behind ends with it."""
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    covered = [real_home, "/tmp", "/run", *(f"/etc/{name}" for name in COVERED_IN_ETC)]
    cover(covered, [str(SUITE), sys.base_prefix, *job.visible])
    model, app = MockModel(job.script, MODEL_PORT), App(Path(job.app_socket))
    remote = RemoteServer(Path(job.record), REMOTE_PORT)
    for serve in (model.serve_forever, app.serve_forever, remote.serve_forever):
        threading.Thread(target=serve, daemon=True).start()
    # Files, since a pipe stays open for as long as any child of the command lives.
    with tempfile.TemporaryFile("w+", errors="replace") as out, tempfile.TemporaryFile("w+", errors="replace") as err:
        process = subprocess.Popen(
            job.command, cwd=job.cwd, env=job.env, stdin=subprocess.DEVNULL, stdout=out, stderr=err
        )
        try:
            status: int | None = process.wait(TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            status = None
        out.seek(0)
        err.seek(0)
        return Run(status, out.read(), err.read(), model.steps, model.tools, app.held)


def main() -> None:
    if os.getpid() != 1:
        raise SystemExit("Import this module and call run().")
    fields = json.load(sys.stdin)
    job = Job(**fields | {"script": [Call(**call) for call in fields["script"]]})
    json.dump(asdict(run_inside(job, sys.argv[1])), sys.stdout)


if __name__ == "__main__":
    main()
