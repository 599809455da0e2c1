"""Gives schemathesis things that exist, since ids that it makes up reach only the 404s."""

import os
import re
import uuid
from functools import cache
from typing import Any

import requests
import schemathesis
from schemathesis import Case, CheckContext, HookContext, Response

SERVER = "http://127.0.0.1:7420"
# Nothing listens here, in the namespace that scripts/check-api makes.
NOWHERE = "http://127.0.0.1:7421"
ADDRESS = re.compile("url|issuer|host|repository$", re.IGNORECASE)
UUID = re.compile("[0-9a-f]{8}-[0-9a-f]{4}-7")
# JSON Schema counts 1.0 as an integer, and the API does not.
UNPARSED = re.compile("missing field|unknown (field|variant)|invalid type: (?!float)|did not match")
# After a success at one of these, the thing is gone or has ended.
FINAL = re.compile(r"^DELETE|/(cancel|complete|fail|approve|reject|answer|publish|restore)$")


def call(method: str, path: str, /, **body: object) -> Any:
    headers = {
        "Authorization": f"Bearer {os.environ['CREWROOM_TOKEN']}",
        "Idempotency-Key": str(uuid.uuid4()),
    }
    url = f"{SERVER}/api/v1{path}"
    response = requests.request(method, url, json=body or None, headers=headers, timeout=30)
    assert response.ok, f"{method} {path}: {response.text}"
    return response.json() if response.content else None


@cache
def existing(kind: str) -> str | None:
    """The id of something of the kind that a path names before its parameter."""
    name = uuid.uuid4().hex
    made: Any
    match kind:
        case "projects":
            made = call("POST", "/projects", name=name)["id"]
        case "documents":
            made = call("POST", "/documents", path=f"user/{name}.md", markdown="a b c\n")["id"]
        case "history":
            made = call("GET", f"/documents/{existing('documents')}/history")["items"][0]["id"]
        case "agents":
            made = call("POST", "/agents", name=name)["agentId"]
        case "playbooks":
            made = call("POST", "/documents", path=f"user/playbooks/{name}/PLAYBOOK.md")["id"]
        case "triggers":
            trigger = {"type": "webhook", "name": name}
            made = call("POST", f"/agents/{existing('agents')}/triggers", trigger=trigger)["id"]
        case "threads":
            made = call("POST", "/threads", title=name)["id"]
        case "runs":
            runs = f"/projects/{existing('projects')}/runs"
            made = call("POST", runs, firstMessage=name, executor="external")["runId"]
        case "gates":
            gates = f"/projects/{existing('projects')}/runs/{existing('runs')}/gates"
            made = call("POST", gates, kind="approval", prompt=name)["requestId"]
        case "tasks":
            made = call("POST", f"/projects/{existing('projects')}/tasks", title=name)["id"]
        case "deals":
            made = call("POST", f"/projects/{existing('projects')}/deals", name=name)["id"]
        case "activities":
            activities = f"/deals/{existing('deals')}/activities"
            made = call("POST", activities, kind="note", text=name)["id"]
        case "models":
            made = call("POST", "/models", api="openai", url=NOWHERE, name=name)["id"]
        case "trash":
            made = call("POST", "/documents", path=f"user/{name}.md")["id"]
            call("DELETE", f"/documents/{made}")
        case "invitations":
            call("POST", "/invitations", note=name)
            made = call("GET", "/invitations")["items"][0]["id"]
        case "priorities":
            made = call("POST", "/chief-of-staff/priorities", outcome=name)["priorityId"]
        case "tokens":
            made = call("POST", "/tokens", name=name)["id"]
        case "members":
            made = next(it["id"] for it in call("GET", "/members")["items"] if it["name"] == "Bob")
        case _:
            return None
    return str(made)


@schemathesis.hook
def before_call(_: HookContext, case: Case, kwargs: dict[str, Any]) -> None:
    for kind, name in re.findall(r"([\w-]+)/\{(\w+)\}", case.path):
        # Odd ids and those from earlier answers are kept, unless they could lock the caller out.
        given = str(case.path_parameters.get(name))
        keep = not given.isascii() or UUID.match(given)
        if (not keep or kind in ("members", "tokens")) and (found := existing(kind)):
            case.path_parameters[name] = found
    case.body = aimed_nowhere(case.body)


def aimed_nowhere(value: Any, key: str = "") -> Any:
    if isinstance(value, dict):
        return {name: aimed_nowhere(inner, str(name)) for name, inner in value.items()}
    if isinstance(value, list):
        return [aimed_nowhere(inner, key) for inner in value]
    if isinstance(value, str) and key == "repository":
        # A bare `owner/name` would mean github.com.
        return f"{NOWHERE}/owner/name"
    if isinstance(value, str) and ADDRESS.search(key):
        return NOWHERE.removeprefix("http://") if key == "hosts" else NOWHERE
    return value


@schemathesis.hook
def after_call(_: HookContext, case: Case, response: Response) -> None:
    if response.status_code < 300 and FINAL.search(f"{case.method} {case.path}"):
        existing.cache_clear()


@schemathesis.check
def valid_requests_are_understood(_: CheckContext, response: Response, case: Case) -> None:
    """A rule that a schema cannot state may refuse such a request, but the parser may not."""
    if response.status_code == 400 and case.meta and case.meta.generation.mode.is_positive:
        assert not UNPARSED.search(response.text), response.text
