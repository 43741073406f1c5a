"""Runs both programs with a password, TLS and lowered limits. It needs the `openssl` program."""

import json
import os
import socket
import ssl
import subprocess
import tempfile
import unittest
from pathlib import Path
from unittest import mock

from e2e.programs_test import ProgramTest
from hosting.served import CLIENT, PATIENCE, SERVER


class Password(ProgramTest):
    def test_keeps_out_those_without_it(self):
        with mock.patch.dict(os.environ, TAUTLINE_PASSWORD="sesame"):
            self.serve(self.space)
            self.assertEqual(len(self.lines("state")), 1)
        self.assert_refused("needs a password", "state")
        with mock.patch.dict(os.environ, TAUTLINE_PASSWORD="barley"):
            self.assert_refused("password is wrong", "state")
        self.assertNotRegex(self.stop(), "sesame|barley")

    def test_is_said_to_be_exposed_on_the_network_without_tls(self):
        self.assertNotIn("without TLS", self.stop())
        with mock.patch.dict(os.environ, TAUTLINE_PASSWORD="sesame"):
            self.serve(self.space, "--host", "0.0.0.0")
        self.assertRegex(self.stop(), "without TLS.*the password")


class Limits(ProgramTest):
    def test_on_clients(self):
        self.serve(self.space, "--max-clients", "1")
        self.watch()
        self.assert_refused("--max-clients from 1", "state", "--role", "player")
        self.assertEqual(len(self.lines("state", "--role", "host")), 1)

    def test_on_message_size(self):
        self.serve(self.space, "--max-message-bytes", "1024")
        self.assert_refused("limit of 1024 bytes", "push", "x" * 1024, "1", "0", "--role=player")
        with socket.create_connection(("127.0.0.1", self.port), PATIENCE) as stranger:
            stranger.sendall((1025).to_bytes(4, "big"))
            self.assertIn(b"--max-message-bytes", stranger.recv(200))

    def test_out_of_range_are_bad_usage(self):
        for flag in ("clients", "handshakes", "handshakes-per-address", "message-bytes", "command-rate"):
            self.assert_fails(2, f"--max-{flag}: must be", SERVER, "serve", "--port", "0", f"--max-{flag}", "0")


class Tls(ProgramTest):
    def certify(self, names, signer=None):
        """Makes a certificate, which signs itself unless given another's files. Returns its file and its key's."""
        folder = self.enterContext(tempfile.TemporaryDirectory())
        cert, key = f"{folder}/cert.pem", f"{folder}/key.pem"
        command = ["openssl", "req", "-x509", "-newkey", "ed25519", "-noenc", "-subj", f"/CN={Path(folder).name}"]
        command += ["-CA", signer[0], "-CAkey", signer[1]] if signer else []
        command += ["-addext", f"subjectAltName={names}", "-out", cert, "-keyout", key]
        subprocess.run(command, capture_output=True, check=True)
        return cert, key

    def serve_as(self, names):
        cert, key = self.certify(names)
        self.serve(self.space, "--tls-cert", cert, "--tls-key", key)
        return cert

    def test_carries_commands_snapshots_and_the_keys_for_udp(self):
        cert = self.serve_as("DNS:localhost")
        self.lines("push", "ball", "4", "0", "--tls-ca", cert)
        for transport in ("tcp", "udp"):
            lines = self.watched(5, "--tls", "--tls-ca", cert, "--transport", transport)
            self.assertAlmostEqual(lines[-1]["bodies"][0]["velocity"][0], 2, places=1)

    def test_is_understood_by_another_client(self):
        context = ssl.create_default_context(cafile=self.serve_as("DNS:localhost"))
        plain = socket.create_connection(("127.0.0.1", self.port), PATIENCE)
        with context.wrap_socket(plain, server_hostname="localhost") as secure:
            secure.sendall(b"\0\0\0\4\x0a\x02\x08\x01")  # hello { protocol_version: 1 }
            self.assertEqual(secure.recv(5)[4], 0x0A)  # The tag of a welcome.

    def test_checks_who_signed_the_certificate(self):
        self.serve_as("DNS:localhost")
        other, _ = self.certify("DNS:localhost")
        self.assert_fails(3, "not trusted", CLIENT, "state", "--tls", *self.dial)
        self.assert_fails(3, "not trusted", CLIENT, "state", "--tls-ca", other, *self.dial)

    def test_trusts_any_link_of_the_chain_and_no_other(self):
        root = self.certify("DNS:root.invalid")
        middle, sibling = (self.certify("DNS:middle.invalid", root) for _ in range(2))
        leaf = self.certify("DNS:localhost", middle)
        chain = self.folder / "chain.pem"
        chain.write_text(Path(leaf[0]).read_text() + Path(middle[0]).read_text())
        self.serve(self.space, "--tls-cert", chain, "--tls-key", leaf[1])
        for trusted in (root[0], middle[0], leaf[0], chain):
            self.assertEqual(len(self.lines("state", "--tls-ca", trusted)), 1)
        self.assert_fails(3, "not trusted", CLIENT, "state", "--tls-ca", sibling[0], *self.dial)

    def test_ends_with_close_notify_on_both_ports(self):
        cert, key = self.certify("DNS:localhost")
        server = self.start(SERVER, "serve", "--port", "0", "--json", "--tls-cert", cert, "--tls-key", key)
        ports = json.loads(server.stdout.readline())
        context = ssl.create_default_context(cafile=cert)
        context.options &= ~ssl.OP_IGNORE_UNEXPECTED_EOF

        def dial(port, request):
            plain = socket.create_connection(("127.0.0.1", ports[port]), PATIENCE)
            secure = context.wrap_socket(plain, server_hostname="localhost", suppress_ragged_eofs=False)
            self.enterContext(secure).sendall(request)
            return secure

        def read_all(secure):
            return b"".join(iter(lambda: secure.recv(4096), b""))  # It raises unless TLS ends in order.

        upgrade = b"GET /ws HTTP/1.1\nUpgrade: websocket\nConnection: upgrade\nSec-WebSocket-Version: 13\n"
        upgrade += b"Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\n\n"
        web_socket = dial("web_port", upgrade)
        self.assertIn(b" 101 ", web_socket.recv(4096))
        web_socket.sendall(b"\x88\x80\0\0\0\0")  # A frame that closes it.
        self.assertTrue(read_all(web_socket).startswith(b"\x88"))
        self.assertTrue(read_all(dial("web_port", b"GET /healthz HTTP/1.1\n\n")).endswith(b"ok\n"))
        self.assertIn(b"version 99", read_all(dial("port", b"\0\0\0\4\x0a\x02\x08\x63")))
        for port in ports:
            dial(port, b"").unwrap()  # It waits for the server to answer in kind.

        player = dial("port", b"\0\0\0\4\x0a\x02\x08\x01")
        player.recv(1)
        server.terminate()
        self.assertIn(b"stop", read_all(player))

    def test_checks_the_name_or_address_dialled(self):
        cert = self.serve_as("DNS:elsewhere.invalid,IP:127.0.0.1")
        self.assert_fails(3, "hostname mismatch", CLIENT, "state", "--tls-ca", cert, *self.dial)
        self.assertIn("tick", self.output(CLIENT, "state", "--tls-ca", cert, "--server", f"127.0.0.1:{self.port}"))
        cert = self.serve_as("DNS:localhost")
        self.assert_fails(
            3, "address mismatch", CLIENT, "state", "--tls-ca", cert, "--server", f"127.0.0.1:{self.port}"
        )

    def test_at_one_end_only_is_explained(self):
        self.assert_fails(3, "does not use TLS", CLIENT, "state", "--tls", *self.dial)
        self.serve_as("DNS:localhost")
        self.assert_refused("join with --tls", "state")

    def test_names_a_file_that_it_cannot_use(self):
        cert, _ = self.certify("DNS:localhost")
        _, other_key = self.certify("DNS:localhost")
        serve = [SERVER, "serve", "--port", "0"]
        self.assert_fails(2, "requires --tls-key", *serve, "--tls-cert", cert)
        self.assert_fails(2, other_key, *serve, "--tls-cert", cert, "--tls-key", other_key)
        self.assert_fails(2, "No such file", *serve, "--tls-cert", cert + ".gone", "--tls-key", other_key)
        self.assert_fails(2, str(self.space), CLIENT, "state", "--tls-ca", self.space, *self.dial)


if __name__ == "__main__":
    unittest.main()
