"""A local HTTP server for the working directory, with basic authentication and range requests.

Run it as `python file_server.py PASSWORD`. It prints its port, and accepts only the user `ana` with that password.
"""

import base64
import sys
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


class FileRequestHandler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self._respond(include_body=False)

    def do_GET(self):
        self._respond(include_body=True)

    def _respond(self, *, include_body):
        credentials = base64.b64encode(f"ana:{sys.argv[1]}".encode()).decode()
        if self.headers["Authorization"] != f"Basic {credentials}":
            self.send_error(HTTPStatus.UNAUTHORIZED)
            return
        path = Path(self.path.removeprefix("/"))
        if not path.is_file():
            self.send_error(HTTPStatus.NOT_FOUND)
            return

        content = path.read_bytes()
        byte_range = self.headers.get("Range", f"bytes=0-{len(content)}").removeprefix("bytes=")
        first_byte, last_byte = map(int, byte_range.split("-"))
        body = content[first_byte : last_byte + 1]
        self.send_response(HTTPStatus.PARTIAL_CONTENT if "Range" in self.headers else HTTPStatus.OK)
        self.send_header("Content-Range", f"bytes {first_byte}-{first_byte + len(body) - 1}/{len(content)}")
        self.send_header("Content-Length", len(body))
        self.end_headers()
        if include_body:
            self.wfile.write(body)


if __name__ == "__main__":
    server = ThreadingHTTPServer(("127.0.0.1", 0), FileRequestHandler)
    print(server.server_port, flush=True)
    server.serve_forever()
