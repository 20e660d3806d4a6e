"""What a stack tells the outside at its most talkative, also while things go wrong."""

import base64
import hashlib
import hmac
import json
import time
from urllib.parse import urlsplit

import pytest
import requests
from caller import SERVICES, Caller
from local_stack import LocalStack, eventually
from tour import take_tour

REDIS_PASSWORD = "a-password-for-redis"


@pytest.fixture(scope="module")
def api():
    with LocalStack() as stack:
        # With no password set, Redis takes any for its default user.
        (stack.folder / "settings").write_text(
            "export HOLDFAST_LOG_LEVEL=debug\n"
            f"export HOLDFAST_REDIS_URL=redis://default:{REDIS_PASSWORD}@127.0.0.1:"
            f"{stack.port('redis')}\n"
        )
        stack.script("up")
        yield Caller(stack)


def token_of(customer, secret):
    def encode(data):
        return base64.urlsafe_b64encode(data).rstrip(b"=")

    claims = {"sub": customer, "exp": time.time() + 3600}
    signed = b".".join(encode(json.dumps(part).encode()) for part in ({"alg": "HS256"}, claims))
    return (signed + b"." + encode(hmac.digest(secret.encode(), signed, hashlib.sha256))).decode()


def bearing(credential):
    return {"headers": {"Authorization": f"Bearer {credential}"}}


def configured_secrets(stack):
    secrets = {file.read_text().strip() for file in (stack.folder / "secrets").iterdir()}
    assert urlsplit(stack.setting("HOLDFAST_DATABASE_URL")).password in secrets
    return secrets | {REDIS_PASSWORD, stack.setting("HOLDFAST_IAMPORT_KEY")}


def misuse_credentials(api):
    """Returns the tokens that it sent."""
    good = token_of("joon", api.stack.setting("HOLDFAST_JWT_SECRET"))
    forged = token_of("joon", "another secret")
    for credential, status in (
        (good, 403),
        (forged, 401),
        (api.stack.setting("HOLDFAST_READ_API_KEY"), 403),
        (api.key + "x", 401),
    ):
        assert api.send("createCoupon", **bearing(credential))[0] == status
    for provider in ("stripe", "portone"):
        assert api.send("receiveWebhook", provider)[1]["code"] == "invalid_signature"
    return {good, forged}


def meet_failing_providers(api):
    reservation = api("createReservation")["id"]
    for provider in ("stripe", "portone", "iamport"):
        payment = api("openPayment", reservation_id=reservation, provider=provider, coupon_id=None)
        for mode in ("error", "reject", "lose_reply"):
            api.sandbox(payment["merchant_uid"], "faults", call="fetch", mode=mode)
            assert api.send("confirmPayment", payment["merchant_uid"])[0] in (409, 502)


def lose_redis_and_postgres(api):
    api.stack.script("kill", "redis")
    api("likeResource")
    api.stack.script("kill", "postgres")
    for name in ("unlikeResource", "listResources", "listPayments"):
        assert api.send(name)[0] == 503


def test_a_traceparent_is_on_the_log_lines_of_its_request(api):
    traceparent = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01"
    for service, name in (("reservation", "listResources"), ("payment", "listPayments")):
        api(name, headers={"traceparent": traceparent, "X-Request-Id": "traced"})
        eventually(lambda service=service: '"traced"' in api.stack.log(f"{service}-1"))
        lines = [line for line in api.stack.log(f"{service}-1").splitlines() if '"traced"' in line]
        assert {json.loads(line)["traceparent"] for line in lines} == {traceparent}


def test_no_secret_is_in_logs_events_metrics_or_error_replies(api):
    take_tour(api)
    secrets = configured_secrets(api.stack) | misuse_credentials(api)
    meet_failing_providers(api)
    payments = api("listPayments")["data"]
    secrets |= {each["checkout"]["client_secret"] for each in payments if is_stripes(each)}
    eventually(lambda: payments[-1]["merchant_uid"] in str(api.events_on_kafka()))
    told = {"events": str(api.events_on_kafka())}
    lose_redis_and_postgres(api)

    told["error replies"] = str(api.errors)
    for service in SERVICES:
        url = f"http://127.0.0.1:{api.stack.port(f'{service}-1-metrics')}/metrics"
        told[f"{service}'s metrics"] = requests.get(url, timeout=30).text
        told[f"{service}'s log"] = api.stack.log(f"{service}-1")
    assert "provider_unavailable" in told["error replies"]
    assert "a call to a provider failed" in told["payment's log"]
    assert [(place, each) for place, text in told.items() for each in secrets if each in text] == []


def is_stripes(payment):
    return payment["provider"] == "stripe" and payment["checkout"]
