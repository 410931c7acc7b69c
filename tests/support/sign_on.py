"""An OpenID Connect provider on loopback. It checks the client's secret and PKCE, and signs real ID tokens."""

import base64
import hashlib
import html
import json
import secrets
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import ECKey

CLIENT_ID, CLIENT_SECRET = "console", secrets.token_hex(16)


class SignOnProvider:
    """Whoever comes is `claims`, which can also spoil any claim of the token. `answer` replaces the token response."""

    def __init__(self):
        self.claims, self.answer = {"sub": "nobody"}, None
        self.published_key = self.signing_key = ECKey.generate_key("P-256", {"kid": "only"})
        self._grants = {}
        outer = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                url = urlsplit(self.path)
                if url.path == "/authorize":
                    link = f'<a href="{html.escape(outer.approve(self.path))}">Approve</a>'
                    self.send(200, f'<link rel="icon" href="data:,">{link}', "text/html")
                elif url.path == "/keys":
                    self.send(200, json.dumps({"keys": [outer.published_key.as_dict(private=False)]}))
                else:
                    self.send(200, json.dumps(outer._describe()))

            def do_POST(self):
                form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
                answer = outer._redeem(form, self.headers["Authorization"])
                self.send(400 if "error" in answer else 200, json.dumps(answer))

            def send(self, status, text, kind="application/json"):
                self.send_response(status)
                self.send_header("Content-Type", kind)
                self.end_headers()
                self.wfile.write(text.encode())

            def log_message(self, *args):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        # To a browser, "localhost" is another site than the console's 127.0.0.1.
        self.issuer = f"http://localhost:{self._server.server_port}"
        self.env = {
            "SHIRUBE_OIDC_ISSUER": self.issuer,
            "SHIRUBE_OIDC_CLIENT_ID": CLIENT_ID,
            "SHIRUBE_OIDC_CLIENT_SECRET": CLIENT_SECRET,
            "SHIRUBE_OIDC_LABEL": "Halvern ID",
        }

    def approve(self, url):
        """Where the browser is sent back to from this authorization address."""
        asked, code = dict(parse_qsl(urlsplit(url).query)), secrets.token_hex(8)
        self._grants[code] = asked
        return f"{asked['redirect_uri']}?{urlencode({'code': code, 'state': asked['state']})}"

    def _describe(self):
        return {
            "issuer": self.issuer,
            "authorization_endpoint": f"{self.issuer}/authorize",
            "token_endpoint": f"{self.issuer}/token",
            "jwks_uri": f"{self.issuer}/keys",
            "id_token_signing_alg_values_supported": ["ES256"],
        }

    def _redeem(self, form, authorization):
        if authorization != f"Basic {base64.b64encode(f'{CLIENT_ID}:{CLIENT_SECRET}'.encode()).decode()}":
            return {"error": "invalid_client"}
        asked = self._grants.pop(form["code"], {})
        proof = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest()).rstrip(b"=").decode()
        if (asked.get("code_challenge"), asked.get("redirect_uri")) != (proof, form["redirect_uri"]):
            return {"error": "invalid_grant"}
        now = int(time.time())
        claims = {"iss": self.issuer, "aud": CLIENT_ID, "iat": now, "exp": now + 60, "nonce": asked["nonce"]}
        id_token = jwt.encode({"alg": "ES256", "kid": "only"}, claims | self.claims, self.signing_key)
        return self.answer or {"access_token": "unused", "token_type": "Bearer", "id_token": id_token}

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exc_info):
        self._server.shutdown()
        self._server.server_close()
