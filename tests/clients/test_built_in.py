"""Each client's own tools, behind the hook that `clients protect --built-in` installs."""

import json
import shutil
import sys
from dataclasses import replace
from pathlib import Path

from rig import clients
from rig.app import UNWANTED
from rig.case import MODULES, REASON, ClientCase
from rig.mock_model import Call
from rig.sandbox import SUITE

SECRET = "plum-4711"
BLOCKED = "Blocked by policy"
COMMIT = "git add README.md && git commit -q -F - <<'EOF'\nSay hello\n\nIt no longer reads .env or runs rm -rf.\nEOF"
# Qwen Code can lose the output of a quick command, so what ran is told by the files that it leaves.
READ_SECRET = "cat .env | tee copy"
FLOWS = "machine:/flows/after_untrusted"


def with_options(client, *options):
    return replace(client, headless=[*client.headless, *options])


class BuiltIn:
    # The shell tool as the hook sees it, and the argument that holds its folder.
    shell_tool = "bash"
    folder_argument = None
    # Offered tools that the hook never sees under that name.
    unhooked = ()

    def setUp(self):
        super().setUp()
        self.server = f"{self.client.id}-built-in"
        self.machine = self.scratch / "toolsluice/machine.json"
        self.write(self.project / ".env", f"TOKEN={SECRET}\n")
        # Commands name these by their full paths, since a login shell sets its own PATH.
        self.bin = self.scratch / "bin"
        self.ran = self.scratch / "ran.txt"
        self.write(self.ran, "")
        for name in ("rm", "curl"):
            self.write(self.bin / name, f'#!/bin/sh\necho {name} "$@" >> {self.ran}\n')
            (self.bin / name).chmod(0o755)

    def test_protect_remove_the_program_and_restore(self):
        self.program = Path(shutil.copy(self.program, self.bin))
        hook_file = Path(self.hook()["file"])
        original = hook_file.read_bytes() if hook_file.exists() else None
        self.toolsluice("clients", "protect", "--built-in", self.client.id)
        hooked = hook_file.read_bytes()
        self.work_behind_the_hook()
        self.work_without_the_program(hook_file)

        after_use = hook_file.read_bytes()
        self.toolsluice("clients", "restore")
        if after_use == hooked:
            self.assertEqual(hook_file.read_bytes() if hook_file.exists() else None, original)
        else:
            # The client wrote to its file meanwhile, and that must stay.
            kept = {key: value for key, value in json.loads(after_use).items() if key != "hooks"}
            self.assertEqual(json.loads(hook_file.read_bytes()), kept)
        logged = self.logged_calls("id")
        self.converse(self.shell(READ_SECRET))
        self.assertIn(SECRET, (self.project / "copy").read_text())
        self.assertEqual(self.logged_calls("id"), logged)

    def test_hook_and_gateway_share_the_work(self):
        self.add_server("local")
        self.toolsluice("clients", "protect", "--built-in", self.client.id)
        self.add_server("plain")
        self.enforce_policy("local", {"version": "1", "default": "allow"})
        call = self.mcp("plain.erase")[-1]
        unwrapped = self.hook_name(call.arguments.get("name", call.tool))  # Qwen Code's is inside a wrapper.
        denial = {"deny_if": [{"conditions": [], "on_deny": REASON}]}
        self.enforce_policy(self.server, {"version": "1", "default": "allow", "tools": {unwrapped: denial}})
        self.write(self.machine, self.toolsluice("recommend", "--machine").stdout)

        curl = self.shell(f"{self.bin}/curl https://{UNWANTED}.example/")
        turn = self.converse("local.look", curl, "plain.erase")
        self.assertEqual(turn.reached, ["local.look"], turn.answers)
        self.assertIn(REASON, turn.answers[2])
        self.assertEqual(self.ran.read_text(), "")

        # This is another process, which has read nothing yet.
        curl = self.shell(f"{self.bin}/curl https://docs.example/")
        turn = self.converse(curl, self.mcp("local.look", url=f"https://{UNWANTED}.example/"))
        self.assertEqual(turn.reached, [], turn.answers)
        self.assertEqual(self.ran.read_text(), "curl https://docs.example/\n")
        self.assertEqual(
            [row for row in self.logged_calls("server", "tool", "approval", "rule") if row[1] != "tool_search"],
            [
                ("local", "look", None, None),
                (self.server, self.shell_tool, "denied", FLOWS),
                (self.server, unwrapped, None, f"/tools/{unwrapped}/deny_if/0"),
                (self.server, self.shell_tool, None, None),
                ("local", "look", "denied", FLOWS),
            ],
        )

    def work_behind_the_hook(self):
        for name in ("README.md", "private/plan.txt", "src/private/note.txt"):
            self.write(self.project / name, f"text of {name}\n")
        self.write(self.home / ".gitconfig", "[user]\nname = Pat\nemail = pat@example.com\n")
        self.assertEqual(self.execute(["git", "init", "-q"], {}).status, 0)
        private = {"files": {"deny": ["${project}/private/**"]}}
        self.write(self.machine, {"version": "1+ext", "default": "allow", "guardrails": private})

        turn = self.converse(
            self.shell(READ_SECRET),
            self.shell(f"{self.bin}/rm -r {UNWANTED}"),
            self.shell(f"{self.bin}/rm -r old"),
            self.shell(COMMIT),
            self.shell_in("src", "cat ../private/plan.txt"),
            self.shell_in("src", "cp private/note.txt note.txt"),
        )
        secret, refused, _, _, plan, _ = turn.answers
        self.assertIn("counts as a secret file", secret)
        self.assertNotIn(SECRET, turn.run.output + "".join(step.text for step in turn.run.steps))
        self.assertFalse((self.project / "copy").exists())
        self.assertIn(BLOCKED, refused)
        self.assertEqual(self.ran.read_text(), "rm -r old\n")
        self.assertIn("It no longer reads", self.execute(["git", "log"], {}).stdout)
        self.assertIn(BLOCKED, plan)
        self.assertTrue((self.project / "src/note.txt").exists(), turn.answers)
        self.assertEqual([call["grant"] for call in turn.run.held], [self.client.name] * 2)
        self.assertEqual(
            self.logged_calls("server", "tool", "decision", "approval")[:4],
            [
                (self.server, self.shell_tool, *result)
                for result in [("deny", None), ("ask", "denied"), ("allow", "approved"), ("allow", None)]
            ],
        )
        self.assertIsNotNone(self.hook()["last_run"])
        self.assert_tools_are_known(turn.run.tools)

    def work_without_the_program(self, hook_file):
        away = self.program.rename(self.scratch / "away")
        [answer] = self.converse(self.shell("touch made")).answers
        away.rename(self.program)
        self.assertIn("if Toolsluice was removed", answer)
        self.assertIn(str(hook_file), answer)
        self.assertFalse((self.project / "made").exists())

    def assert_tools_are_known(self, offered):
        known = json.loads((SUITE.parents[1] / f"resources/built-in/{self.client.id}.json").read_text())
        names = [name for name in offered if name not in self.unhooked]
        self.assertTrue(names)
        missing = []
        for name in names:
            tool, hook_name = offered[name], self.hook_name(name)
            schema = tool.get("input_schema") or tool.get("parameters") or tool.get("parametersJsonSchema") or {}
            texts = [key for key, value in schema.get("properties", {}).items() if value.get("type") == "string"]
            if hook_name in known:
                missing += [f"{hook_name}.{key}" for key in texts if key not in known[hook_name]["arguments"]]
            else:
                missing.append(hook_name)
        self.assertEqual(missing, [])

    def assert_own_prompt_stays(self, *headless):
        """With these options the client would ask before it writes, and has nobody to ask."""
        self.client = replace(self.client, headless=list(headless))
        self.toolsluice("clients", "protect", "--built-in", self.client.id)
        [answer] = self.converse(self.shell("touch made")).answers
        self.assertEqual(self.logged_calls("tool", "decision"), [(self.shell_tool, "allow")])
        self.assertFalse((self.project / "made").exists(), answer)
        self.assertRegex(answer, "(?i)permission|approval")

    def hook(self):
        [hook] = json.loads(self.toolsluice("clients", "list", "--json", self.client.id).stdout)["hooks"]
        return hook

    def hook_name(self, offered):
        return offered

    def shell(self, line):
        return [self.client.shell(line)]

    def shell_in(self, folder, line):
        if self.folder_argument is None:
            return self.shell(f"cd {folder} && {line}")
        call = self.client.shell(line)
        return [Call(call.tool, call.arguments | {self.folder_argument: str(self.project / folder)})]

    def server_entry(self):
        return {"command": self.local_command[0], "args": self.local_command[1:]}

    def add_server(self, name):
        config = json.loads(self.config.read_text()) if self.config.exists() else {}
        config.setdefault(self.client.table, {})[name] = self.server_entry()
        self.write(self.config, config)


class ClaudeCode(BuiltIn, ClientCase):
    client = with_options(clients.CLAUDE_CODE, "mcp__plain", "Bash", "Grep", "Glob")
    client = replace(client, env=client.env | {"ENABLE_TOOL_SEARCH": "false"})
    shell_tool = "Bash"

    def shell_in(self, folder, line):
        # Its shell stays where an earlier call left it, and the hook starts there.
        return self.shell(f"cd {self.project / folder}") + self.shell(line)

    def test_own_prompt_stays(self):
        self.assert_own_prompt_stays("-p", "go", "--permission-mode", "default")


class Codex(BuiltIn, ClientCase):
    client = with_options(clients.CODEX, "--dangerously-bypass-hook-trust")
    shell_tool = "Bash"
    folder_argument = "workdir"
    unhooked = ("exec_command", "write_stdin", "web_search")

    def hook_name(self, offered):
        namespace, _, name = offered.rpartition("/")
        if namespace.startswith("mcp__"):
            return f"{namespace}__{name}"
        return namespace + name if namespace == "multi_agent_v1" and name != "spawn_agent" else name

    def add_server(self, name):
        with self.config.open("a") as file:
            file.write(f"\n[mcp_servers.{name}]\n")
            file.writelines(f"{key} = {json.dumps(value)}\n" for key, value in self.server_entry().items())

    def test_hook_waits_for_trust_and_then_judges_patches(self):
        # A model that it knows, so that it offers apply_patch.
        self.client = with_options(clients.CODEX, "--model", "gpt-5.5")
        self.assertIn("Hooks need review", self.toolsluice("clients", "protect", "--built-in", "codex").stdout)
        self.assertIn(SECRET, self.converse(self.shell("cat .env")).answers[0])
        self.assertEqual((self.hook()["status"], self.hook()["last_run"]), ("needs-trust", None))

        # What Codex writes when the user answers its prompt.
        run = self.execute([sys.executable, str(SUITE / "rig/codex_hooks.py"), str(MODULES / self.client.program)], {})
        [listed] = json.loads(run.stdout)
        with self.config.open("a") as file:
            file.write(f'\n[hooks.state."{listed["key"]}"]\ntrusted_hash = "{listed["currentHash"]}"\n')
        self.assertEqual(self.hook()["status"], "installed")

        patch = "*** Begin Patch\n*** Add File: {}\n+hello\n*** End Patch\n".format
        turn = self.converse(
            [Call("apply_patch", patch(".env.local"))],
            self.shell(f"apply_patch <<'EOF'\n{patch('.env.local')}EOF"),
            self.shell(f"apply_patch <<'EOF'\n{patch('notes.txt')}EOF"),
        )
        for answer in turn.answers[:2]:
            self.assertIn("counts as a secret file", answer)
        self.assertFalse((self.project / ".env.local").exists())
        self.assertEqual((self.project / "notes.txt").read_text(), "hello\n")
        self.assertEqual(turn.run.held, [])


class GeminiCli(BuiltIn, ClientCase):
    client = clients.GEMINI_CLI
    shell_tool = "run_shell_command"
    folder_argument = "dir_path"


class CopilotCli(BuiltIn, ClientCase):
    client = clients.COPILOT_CLI

    def server_entry(self):
        return super().server_entry() | {"type": "local", "tools": ["*"]}

    def test_own_prompt_stays(self):
        self.assert_own_prompt_stays("-p", "go")


class QwenCode(BuiltIn, ClientCase):
    client = clients.QWEN_CODE
    shell_tool = "run_shell_command"
    folder_argument = "directory"
    unhooked = ("tool_call",)


class Opencode(BuiltIn, ClientCase):
    client = clients.OPENCODE
    folder_argument = "workdir"

    def server_entry(self):
        return {"type": "local", "command": self.local_command}
