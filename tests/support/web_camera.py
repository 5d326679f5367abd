"""A camera's web server, which answers every path with `body`."""

import base64
import contextlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        camera = self.server
        login = base64.b64encode(f"admin:{camera.password}".encode()).decode()
        refused = camera.password and self.headers["Authorization"] != f"Basic {login}"
        camera.wrong_logins += bool(refused and self.headers["Authorization"])
        self.send_response(401 if refused else camera.statuses.pop(0) if camera.statuses else 200)
        self.send_header("WWW-Authenticate", 'Basic realm="camera"')
        self.send_header("Content-Type", "image/jpeg")
        self.end_headers()  # with no length, as from an ESP32
        with contextlib.suppress(OSError):
            self.wfile.write(b"" if refused else camera.body)

    def log_message(self, *_):
        pass


class WebCamera(ThreadingHTTPServer):
    def __init__(self, body, password=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.body, self.password = body, password
        self.statuses, self.wrong_logins = [], 0  # of the next replies; so far
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def url(self, path):
        return f"http://{f'admin:{self.password}@' if self.password else ''}127.0.0.1:{self.server_port}/{path}"

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
