"""An outside agent: it reports a run on Flow, and waits at a gate for a person.

    CREWROOM_TOKEN=crw_... python3 agent.py "Deploy version 2?"

It exits with 0 if approved, and otherwise with 1.
"""

import json
import os
import sys
import time
import uuid
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

SERVER = os.environ.get("CREWROOM_URL", "http://127.0.0.1:7420").rstrip("/")
PATIENCE_SECONDS = 15 * 60

Json = dict[str, Any]


def call(token: str, path: str, body: Json | None = None) -> Json:
    """GET, or POST a body. Every attempt has the same key, so it takes effect once."""
    request = Request(
        f"{SERVER}/api/v1{path}",
        data=None if body is None else json.dumps(body).encode(),
        headers={
            "Authorization": f"Bearer {token}",
            "Content-Type": "application/json",
            "Idempotency-Key": str(uuid.uuid4()),
        },
    )
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            with urlopen(request, timeout=90) as response:
                answer: Json = json.load(response)
                return answer
        except OSError as error:
            if isinstance(error, HTTPError) and error.code < 500:
                sys.exit(json.load(error)["detail"])
            if time.monotonic() > deadline:
                raise
            print(f"Trying again: {error}", file=sys.stderr)
            time.sleep(1)


def main(member_token: str, question: str) -> int:
    project = call(member_token, "/me")["personalProjectId"]
    new = {"executor": "external", "agentName": "Release bot", "firstMessage": "Release"}
    run_id = call(member_token, f"/projects/{project}/runs", new)["runId"]
    run = f"/projects/{project}/runs/{run_id}"
    # This token is good for the run alone, and cannot answer the run's own gates.
    token = call(member_token, f"{run}/token", {})["token"]

    call(token, f"{run}/messages", {"text": "The checks have passed."})
    gate = call(token, f"{run}/gates", {"kind": "approval", "prompt": question})
    while gate["state"] == "pending":
        gate = call(token, f"{run}/gates/{gate['requestId']}?wait=60")

    print(gate["state"])
    if gate["state"] in ("approved", "rejected"):
        call(token, f"{run}/messages", {"text": f"The release was {gate['state']}."})
        call(token, f"{run}/complete", {})
    return 0 if gate["state"] == "approved" else 1


if __name__ == "__main__":
    if len(sys.argv) != 2 or "CREWROOM_TOKEN" not in os.environ:
        sys.exit(__doc__)
    sys.exit(main(os.environ["CREWROOM_TOKEN"], sys.argv[1]))
