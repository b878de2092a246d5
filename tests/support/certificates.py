"""A certificate authority of the test's own."""

import datetime
import ipaddress
import ssl

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

PEM = serialization.Encoding.PEM


class Authority:
    def __init__(self, folder):
        folder.mkdir()
        self.folder = folder
        self.name = x509.Name.from_rfc4514_string(f"CN={folder.name}")
        self.key = ec.generate_private_key(ec.SECP256R1())
        self.file = folder / "authority.pem"
        self.file.write_bytes(self.sign(self.name, self.key, x509.BasicConstraints(True, None)))

    def sign(self, name, key, extension):
        now = datetime.datetime.now(datetime.UTC)
        day = datetime.timedelta(days=1)
        builder = x509.CertificateBuilder(
            self.name, name, key.public_key(), x509.random_serial_number(), now - day, now + day
        )
        signed = builder.add_extension(extension, False).sign(self.key, hashes.SHA256())
        return signed.public_bytes(PEM)

    def issue(self, common_name):
        """Returns the files of a certificate for 127.0.0.1 and of its key."""
        key = ec.generate_private_key(ec.SECP256R1())
        address = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
        name = x509.Name.from_rfc4514_string(f"CN={common_name}")
        files = self.folder / f"{common_name}.pem", self.folder / f"{common_name}.key"
        files[0].write_bytes(self.sign(name, key, address))
        files[1].write_bytes(
            key.private_bytes(PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        )
        return files

    def server_flags(self, common_name="node"):
        certificate, key = self.issue(common_name)
        return ["--tls-certificate", certificate, "--tls-key", key]

    def client(self, files=None):
        """Trusts this authority, and shows the certificate in `files`, if any."""
        context = ssl.create_default_context(cafile=self.file)
        if files:
            context.load_cert_chain(*files)
        return context
