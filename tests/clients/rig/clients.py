"""How each client is run unattended against the scripted model."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import dataclass, field

from .mock_model import Call, Json
from .sandbox import MODEL_PORT

URL = f"http://127.0.0.1:{MODEL_PORT}"
KEY = "dummy-key"


@dataclass(frozen=True)
class Client:
    id: str  # as `toolsluice clients` takes it
    name: str  # as the log shows it
    program: str  # under node_modules
    headless: list[str]
    env: dict[str, str]
    config: str  # the file under HOME that has the user's servers
    table: str  # their key in it
    calls: Callable[[str, str, Json], list[Call]]  # what the model says to call a server's tool
    shell: Callable[[str], Call]  # and to run a command line
    seed: dict[str, str] = field(default_factory=dict)  # files under HOME


CLAUDE_CODE = Client(
    id="claude-code",
    name="Claude Code",
    program="@anthropic-ai/claude-code-linux-x64/claude",
    headless=["-p", "go", "--permission-mode", "default", "--allowedTools", "mcp__local,mcp__remote"],
    env={"ANTHROPIC_BASE_URL": URL, "ANTHROPIC_API_KEY": KEY, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"},
    config=".claude.json",
    table="mcpServers",
    calls=lambda server, tool, arguments: [Call(f"mcp__{server}__{tool}", arguments)],
    shell=lambda line: Call("Bash", {"command": line}),
)

CODEX = Client(
    id="codex",
    name="Codex",
    program=".bin/codex",
    headless=["exec", "--skip-git-repo-check", "--dangerously-bypass-approvals-and-sandbox", "go"],
    env={"MOCK_KEY": KEY},
    config=".codex/config.toml",
    table="mcp_servers",
    calls=lambda server, tool, arguments: [Call(f"mcp__{server}/{tool}", arguments)],
    shell=lambda line: Call("exec_command", {"cmd": line}),
    seed={
        ".codex/config.toml": 'model = "mock"\nmodel_provider = "mock"\n\n[model_providers.mock]\n'
        f'name = "mock"\nbase_url = "{URL}/v1"\nenv_key = "MOCK_KEY"\n'
    },
)

GEMINI_CLI = Client(
    id="gemini-cli",
    name="Gemini CLI",
    program=".bin/gemini",
    headless=["-m", "gemini-2.5-flash", "--yolo", "-p", "go"],
    env={"GOOGLE_GEMINI_BASE_URL": URL, "GEMINI_API_KEY": KEY, "GEMINI_CLI_TRUST_WORKSPACE": "true"},
    config=".gemini/settings.json",
    table="mcpServers",
    calls=lambda server, tool, arguments: [Call(f"mcp_{server}_{tool}", arguments)],
    shell=lambda line: Call("run_shell_command", {"command": line}),
    seed={
        ".gemini/settings.json": json.dumps(
            {"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": False}}
        )
    },
)

COPILOT_CLI = Client(
    id="copilot-cli",
    name="Copilot CLI",
    program="@github/copilot-linux-x64/copilot",
    headless=["--allow-all", "-p", "go"],
    env={
        "COPILOT_OFFLINE": "true",
        "COPILOT_PROVIDER_BASE_URL": f"{URL}/v1",
        "COPILOT_PROVIDER_API_KEY": KEY,
        "COPILOT_MODEL": "mock",
    },
    config=".copilot/mcp-config.json",
    table="mcpServers",
    calls=lambda server, tool, arguments: [Call(f"{server}-{tool}", arguments)],
    shell=lambda line: Call("bash", {"command": line, "description": "Run it"}),
)

QWEN_CODE = Client(
    id="qwen-code",
    name="Qwen Code",
    program=".bin/qwen",
    headless=["--auth-type", "openai", "--yolo", "-p", "go"],
    env={"OPENAI_BASE_URL": f"{URL}/v1", "OPENAI_API_KEY": KEY, "OPENAI_MODEL": "mock"},
    config=".qwen/settings.json",
    table="mcpServers",
    calls=lambda server, tool, arguments: [
        Call("tool_search", {"query": f"select:mcp__{server}__{tool}"}),
        Call("tool_call", {"name": f"mcp__{server}__{tool}", "arguments": arguments}),
    ],
    shell=lambda line: Call("run_shell_command", {"command": line, "is_background": False}),
    seed={".qwen/settings.json": json.dumps({"privacy": {"usageStatisticsEnabled": False}})},
)

OPENCODE_PROVIDER = {
    "npm": "@ai-sdk/openai-compatible",
    "options": {"baseURL": f"{URL}/v1", "apiKey": KEY},
    "models": {"mock": {}},
}
OPENCODE = Client(
    id="opencode",
    name="opencode",
    program="opencode-linux-x64/bin/opencode",
    headless=["run", "go"],
    env={
        "OPENCODE_CONFIG_CONTENT": json.dumps({"model": "mock/mock", "provider": {"mock": OPENCODE_PROVIDER}}),
        "OPENCODE_DISABLE_MODELS_FETCH": "1",
        "OPENCODE_DISABLE_AUTOUPDATE": "1",
        # Once it has any plugin, it waits for npm to install its types, and with no network that takes a minute.
        "npm_config_offline": "true",
    },
    config=".config/opencode/opencode.json",
    table="mcp",
    calls=lambda server, tool, arguments: [Call(f"{server}_{tool}", arguments)],
    shell=lambda line: Call("bash", {"command": line}),
    seed={".config/opencode/opencode.json": '{"$schema": "https://opencode.ai/config.json"}\n'},
)
