import pytest
from service_stand_ins import serving

from resay.core.errors import InvalidRequest
from resay.server.access import Access
from resay.server.errors import Refusal

TOKEN = "a-token-for-tests-only"


def answers_to(access, host):
    try:
        access.check_host(host)
    except Refusal:
        return False
    return True


@pytest.mark.parametrize(
    ("host", "on_loopback", "on_a_network"),
    [
        ("localhost", True, True),
        ("LocalHost.:8000", True, True),
        ("127.0.0.1:8000", True, True),
        ("[::1]:8000", True, True),
        ("words.example:443", True, True),
        ("192.0.2.7:8000", False, True),
        ("other.example", False, False),
        ("localhost.other.example", False, False),
        ("127.0.0.1.other.example", False, False),
        ("localhost:80@other.example", False, False),
        ("", False, False),
    ],
)
def test_hosts(host, on_loopback, on_a_network):
    allowed = ["Words.example"]
    assert answers_to(Access(allowed_hosts=allowed), host) == on_loopback
    assert answers_to(Access("0.0.0.0", token=TOKEN, allowed_hosts=allowed), host) == on_a_network


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.7", "words.example"])
def test_any_other_address_needs_a_token_or_a_waiver(host):
    with pytest.raises(InvalidRequest, match=r"RESAY_TOKEN .* --no-token"):
        Access(host)
    assert Access(host, token=TOKEN).needs_token
    assert not Access(host, no_token=True).needs_token


@pytest.mark.parametrize("token", ["", "short", "sixteen letters or more", "é" * 16])
def test_a_weak_or_unsendable_token_is_refused(token):
    with pytest.raises(InvalidRequest, match="16 or more ASCII"):
        Access(token=token)


def test_an_unknown_host_gets_nothing(client):
    for path in ["/", "/health", "/v1/styles"]:
        answer = client.get(path, headers={"Host": "other.example"})
        assert (answer.status_code, answer.json()["error_code"]) == (400, "unknown_host")


def test_the_token_guards_all_but_the_page_and_the_probes(model):
    with serving({"thesaurus": model}, access=Access(token=TOKEN)) as client:
        for path in ["/", "/static/main.js", "/health", "/openapi.json"]:
            assert client.get(path).status_code == 200
        for path in ["/v1/styles", "/v1/models", "/metrics"]:
            assert client.get(path).status_code == 401
        for given in [b"", b"Bearer wrong", b"Bearer caf\xe9", f"Basic {TOKEN}", f"Bearer {TOKEN}"]:
            answer = client.post(
                "/v1/rewrite", json={"text": "a"}, headers={"Authorization": given}
            )
            assert answer.status_code == (200 if given == f"Bearer {TOKEN}" else 401)
        assert client.get("/openapi.json").json()["paths"]["/v1/rewrite"]["post"]["security"]
    assert model.texts == ["a"]


def test_other_sites_pages_get_no_leave_to_call(client):
    headers = {"Origin": "http://other.example", "Access-Control-Request-Method": "POST"}
    assert (
        "access-control-allow-origin" not in client.options("/v1/rewrite", headers=headers).headers
    )
    assert "default-src 'self'" in client.get("/").headers["Content-Security-Policy"]
