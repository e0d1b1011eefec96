import subprocess
import sys

from service_stand_ins import wait_until

CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_schema_conformance",
]


def test_schemathesis_finds_no_server_error(client, model, tmp_path):
    wait_until(lambda: client.get("/ready").status_code == 200)
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{client.base_url}/openapi.json"]
    command += ["--checks", ",".join(CHECKS), "--phases", "examples,fuzzing"]
    command += ["--max-examples", "30", "--seed", "1", "--suppress-health-check", "all"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    assert model.requests
