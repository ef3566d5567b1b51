"""An issuer that signs whatever a test asks for, as no real provider would."""

import json
import secrets
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs

from joserfc import jwt
from joserfc.jwk import KeySet, RSAKey

from scorewright_service.access import Role

AUDIENCE, CLIENT = "scorewright-api", "scorewright-console"
ROLES = {f"Risk.{role}": role for role in Role}


def new_key():
    return RSAKey.generate_key(2048, auto_kid=True)


class StandIn(ThreadingHTTPServer):
    """Its token endpoint answers with the code itself as the ID token."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.keys, self.asked, self.is_down = [new_key()], [], False
        endpoints = {
            "authorization_endpoint": "auth",
            "token_endpoint": "token",
            "jwks_uri": "keys",
        }
        self.metadata = {name: f"{self.url}/{path}" for name, path in endpoints.items()}
        self.metadata["issuer"] = self.url
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def server_close(self):
        self.shutdown()
        super().server_close()

    @property
    def settings(self):
        return {
            "oidc_issuer": self.url,
            "oidc_audience": AUDIENCE,
            "oidc_client_id": CLIENT,
            "oidc_redirect_url": "http://127.0.0.1/console/signed-on",
            "oidc_roles": json.dumps(ROLES),
        }

    def token(self, *held, key=None, kind="at+jwt", **claims):
        """An access token. A claim of None is left out."""
        key, moment = key or self.keys[-1], int(time.time())
        usual = {"iss": self.url, "aud": AUDIENCE, "iat": moment, "exp": moment + 3600}
        usual |= {"sub": "u-1", "jti": secrets.token_hex(8), "roles": [f"Risk.{r}" for r in held]}
        claims = {name: value for name, value in (usual | claims).items() if value is not None}
        return jwt.encode({"alg": "RS256", "kid": key.kid, "typ": kind}, claims, key)

    def id_token(self, *held, **claims):
        return self.token(*held, **{"kind": "JWT", "aud": CLIENT} | claims)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        keys = KeySet(self.server.keys).as_dict()
        self._answer(keys if self.path == "/keys" else self.server.metadata)

    def do_POST(self):
        form = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())
        self._answer({"id_token": form["code"][0]})

    def _answer(self, data):
        self.server.asked.append(self.path)
        if not self.server.is_down:
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(data).encode())

    def log_message(self, *_):
        pass
