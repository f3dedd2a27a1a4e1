"""A real Caddy or nginx on loopback, and a certificate for it. Neither calls any other host."""

import datetime
import ipaddress
import os
import shutil
import socket
import subprocess
from contextlib import contextmanager

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from support.server import PATIENCE, wait_for

_CADDY = """{
	admin off
	auto_https off
	ocsp_stapling off
	skip_install_trust
	default_bind 127.0.0.1
	servers {
		protocols h1 h2
	}
}
"""
_NGINX = """daemon off;
master_process off;
pid nginx.pid;
events {}
http {
    access_log off;
    %s
    %s
}
"""


def certificate(folder, name="host", encryption=None):
    """The paths of a certificate for 127.0.0.1, signed by itself, and of its key."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, name)])
    names = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    day = datetime.timedelta(days=1)
    signed = (
        x509.CertificateBuilder(subject, subject, key.public_key(), 1, now - day, now + day)
        .add_extension(names, critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, paths = serialization.Encoding.PEM, (folder / f"{name}.crt", folder / f"{name}.key")
    paths[0].write_bytes(signed.public_bytes(pem))
    paths[1].write_bytes(
        key.private_bytes(
            pem, serialization.PrivateFormat.PKCS8, encryption or serialization.NoEncryption()
        )
    )
    return paths


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def program(name):
    path = os.pathsep.join([os.environ["PATH"], "/usr/sbin"])
    return shutil.which(name, path=path) or pytest.skip(f"{name} is not installed")


def caddy(folder, port, sites):
    (folder / "Caddyfile").write_text(_CADDY + sites)
    return _running([program("caddy"), "run", "--config", "Caddyfile"], folder, port)


def nginx(folder, port, servers):
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = " ".join(f"{kind}_temp_path {kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(_NGINX % (scratch, servers))
    command = [program("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
    return _running(command, folder, port)


@contextmanager
def _running(command, folder, port):
    def listening():
        assert process.poll() is None, output.read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    output = folder / "proxy.txt"
    home = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(folder))
    with output.open("wb") as said:
        process = subprocess.Popen(command, cwd=folder, env=home, stdout=said, stderr=said)
    try:
        wait_for(listening)
        yield
    finally:
        process.kill()
        process.wait(PATIENCE)
