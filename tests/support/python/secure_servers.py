"""Makes a stack's servers refuse everything but TLS with a password."""

import os
import secrets
import shutil

from local_stack import ROOT, run

KAFKA_USER = "holdfast"


def make_authority(folder, name):
    """Returns the path of its certificate."""
    run(
        *("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", f"/CN={name}"),
        *("-keyout", folder / f"{name}.key", "-out", folder / f"{name}.crt"),
    )
    return folder / f"{name}.crt"


class SecureServers:
    """Configures the servers of a LocalStack, to listen on `address` and loopback."""

    def __init__(self, stack, address="127.0.0.1"):
        self._stack = stack
        self._address = address
        self._pem = stack.folder / "server.pem"
        self.ca = make_authority(stack.folder, "ca")
        self.kafka_password = secrets.token_hex(16)
        self.kafka_brokers = f"{address}:{stack.port('kafka')}"
        self.database_url = stack.setting("HOLDFAST_DATABASE_URL").replace("127.0.0.1", address)
        redis_password = secrets.token_hex(16)
        self.redis_url = f"rediss://default:{redis_password}@{address}:{stack.port('redis')}"

        self._make_certificate()
        self._secure_postgres()
        self._secure_redis(redis_password)
        self._secure_kafka()

    def settings(self):
        verified = f"sslmode=verify-full&sslrootcert={self.ca}"
        return {
            "HOLDFAST_DATABASE_URL": f"{self.database_url}?{verified}",
            "HOLDFAST_REDIS_URL": self.redis_url,
            "HOLDFAST_REDIS_CA_FILE": self.ca,
            "HOLDFAST_KAFKA_BROKERS": self.kafka_brokers,
            "HOLDFAST_KAFKA_SECURITY_PROTOCOL": "sasl_ssl",
            "HOLDFAST_KAFKA_CA_FILE": self.ca,
            "HOLDFAST_KAFKA_SASL_MECHANISM": "SCRAM-SHA-512",
            "HOLDFAST_KAFKA_SASL_USERNAME": KAFKA_USER,
            "HOLDFAST_KAFKA_SASL_PASSWORD": self.kafka_password,
        }

    def _configure(self, part, *lines):
        (self._stack.folder / f"{part}.extra").write_text("\n".join(lines) + "\n")

    def _make_certificate(self):
        pem = run(
            *("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=server"),
            *("-CA", self.ca, "-CAkey", self.ca.with_suffix(".key"), "-keyout", "-"),
            *("-addext", f"subjectAltName=IP:{self._address}"),
            *("-addext", "basicConstraints=CA:FALSE"),
        ).stdout
        self._pem.write_text(pem)
        self._pem.chmod(0o600)
        if os.geteuid() == 0:
            shutil.chown(self._pem, "nobody")

    def _secure_postgres(self):
        rules = self._stack.folder / "pg_hba.conf"
        rules.write_text("hostssl all all all scram-sha-256\n")
        rules.chmod(0o644)
        self._configure(
            "postgres",
            f"listen_addresses = '{','.join({'127.0.0.1', self._address})}'",
            f"hba_file = '{rules}'",
            "ssl = on",
            f"ssl_cert_file = '{self._pem}'",
            f"ssl_key_file = '{self._pem}'",
        )

    def _secure_redis(self, password):
        self._configure(
            "redis",
            f"bind {self._address}",
            "port 0",
            f"tls-port {self._stack.port('redis')}",
            f"tls-cert-file {self._pem}",
            f"tls-key-file {self._pem}",
            "tls-auth-clients no",
            f"requirepass {password}",
        )

    def _secure_kafka(self):
        controller = f"127.0.0.1:{self._stack.port('kafka-controller')}"
        lines = [
            f"log.dirs={self._stack.folder}/kafka",
            f"controller.quorum.voters=1@{controller}",
            f"listeners=SASL_SSL://{self.kafka_brokers},CONTROLLER://{controller}",
            "listener.security.protocol.map=SASL_SSL:SASL_SSL,CONTROLLER:PLAINTEXT",
            "inter.broker.listener.name=SASL_SSL",
            "sasl.enabled.mechanisms=SCRAM-SHA-512",
            "sasl.mechanism.inter.broker.protocol=SCRAM-SHA-512",
            "listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config="
            "org.apache.kafka.common.security.scram.ScramLoginModule required "
            f'username="{KAFKA_USER}" password="{self.kafka_password}";',
            "ssl.keystore.type=PEM",
            f"ssl.keystore.location={self._pem}",
            "ssl.truststore.type=PEM",
            f"ssl.truststore.location={self.ca}",
        ]
        self._configure("kafka", *lines)
        # The first SCRAM user can only be made when the data folder is.
        config = self._stack.folder / "format.properties"
        config.write_text((ROOT / "scripts/kafka/server.properties").read_text() + "\n".join(lines))
        user = f"SCRAM-SHA-512=[name={KAFKA_USER},password={self.kafka_password}]"
        run(ROOT / "scripts/toolchain", "kafka-format", config, "--add-scram", user)
