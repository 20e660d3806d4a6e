"""The real services, against servers that take only TLS with a password."""

import shlex

import pytest
from local_stack import LocalStack, run
from secure_servers import SecureServers, make_authority


@pytest.fixture(scope="module")
def stack():
    with LocalStack() as stack:
        stack.settings = SecureServers(stack).settings()
        exports = [f"export {shlex.quote(f'{n}={v}')}\n" for n, v in stack.settings.items()]
        (stack.folder / "settings").write_text("".join(exports))
        stack.script("up")
        yield stack


def holdfast_with(stack, changes, *arguments):
    assignments = [f"{name}={value}" for name, value in changes.items()]
    return stack.script("exec", "env", *assignments, "holdfast", *arguments, check=False)


def test_the_demo_runs_with_its_locks_in_redis_and_its_events_on_kafka(stack):
    stack.holdfast("demo")
    events = stack.holdfast("events", "--from-start", "--exit-at-end").stdout
    assert "holdfast.refund.requested" in events

    commands = run(
        *("redis-cli", "-u", stack.settings["HOLDFAST_REDIS_URL"], "--no-auth-warning"),
        *("--cacert", stack.settings["HOLDFAST_REDIS_CA_FILE"], "INFO", "commandstats"),
    ).stdout
    assert "cmdstat_hset" in commands


def test_postgres_must_have_a_certificate_of_the_given_authority(stack):
    other = make_authority(stack.folder, "other")
    url = stack.settings["HOLDFAST_DATABASE_URL"].replace("ca.crt", other.name)
    result = holdfast_with(stack, {"HOLDFAST_DATABASE_URL": url}, "audit")
    assert result.returncode != 0
    assert "certificate verify failed" in result.stderr


def test_redis_must_have_a_certificate_of_the_given_authority(stack):
    other = make_authority(stack.folder, "other")
    result = holdfast_with(stack, {"HOLDFAST_REDIS_CA_FILE": other}, "locks")
    assert result.returncode != 0
    assert "certificate" in result.stderr


def test_kafka_must_have_a_certificate_of_the_given_authority(stack):
    other = make_authority(stack.folder, "other")
    result = holdfast_with(stack, {"HOLDFAST_KAFKA_CA_FILE": other}, "events", "--exit-at-end")
    assert result.returncode != 0
    assert "certificate verify failed" in result.stderr


def test_a_wrong_kafka_password_is_named_and_not_shown(stack):
    changes = {"HOLDFAST_KAFKA_SASL_PASSWORD": "not-the-password"}
    result = holdfast_with(stack, changes, "events", "--exit-at-end")
    assert result.returncode != 0
    assert "authentication" in result.stderr.lower()
    assert "not-the-password" not in result.stderr
