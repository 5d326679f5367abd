import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.process import until


class Phone:
    """Stands in for the companion app: it registers with the real mobile_app integration, and takes its pushes."""

    def __init__(self, home):
        self._home, pushed = home, []
        self._pushed = pushed

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                pushed.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
                self.send_response(201)
                self.send_header("Content-Type", "application/json")
                self.end_headers()
                self.wfile.write(b"{}")

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        fields = ("device_id", "device_name", "app_id", "app_name", "app_version", "manufacturer", "model")
        push = {"push_token": "token", "push_url": f"http://127.0.0.1:{self._server.server_port}/"}
        about = dict.fromkeys(fields, "Phone") | {"os_name": "Android", "os_version": "16"}
        about |= {"supports_encryption": False, "app_data": push}
        self._webhook = self._home.api("POST", "/api/mobile_app/registrations", about)["webhook_id"]
        until(lambda: "mobile_app_phone" in str(self._home.api("GET", "/api/services")))
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def next(self):
        """The oldest notification that has not been taken yet."""
        return until(lambda: self._pushed).pop(0)

    def picture(self, notification):
        return self._home.request("GET", notification["data"]["image"]).content

    def press(self, notification, title):
        (action,) = [button["action"] for button in notification["data"]["actions"] if button["title"] == title]
        event = {"event_type": "mobile_app_notification_action", "event_data": {"action": action}}
        self._home.api("POST", f"/api/webhook/{self._webhook}", {"type": "fire_event", "data": event})
