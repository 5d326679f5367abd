import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ornimetrics.capture.sources import open_media
from ornimetrics.errors import MediaError
from ornimetrics.redaction import encode_secrets, hide_address, is_hidden, redact

PASSWORDS = st.text(st.characters(codec="utf-8", exclude_categories=["Cc"]), min_size=1) | st.text(
    "a1@:/#?& ", min_size=1
)


@settings(max_examples=300, derandomize=True)
@given(PASSWORDS)
def test_any_password_in_the_login_is_hidden_and_encoded_once(password):
    url = f"rtsp://admin:{password}@camera:554/main"
    encoded = encode_secrets(url)
    assert hide_address(url) == redact(url) == redact(encoded) == "rtsp://admin:***@camera:554/main"
    assert (encode_secrets(encoded), urlsplit(encoded).hostname) == (encoded, "camera")


@settings(max_examples=300, derandomize=True)
@given(
    PASSWORDS, st.sampled_from(["", "me:x@"]), st.sampled_from(["/flv?user=admin&password=", "/user=admin_password="])
)
def test_any_password_after_the_host_is_hidden_and_leads_to_no_other_host(password, login, path):
    url = f"http://{login}camera:80{path}{password}&channel=1"
    shown = f"http://{login.replace('x', '***')}camera:80"
    assert hide_address(url) in {f"{shown}/***", f"{shown}{path}***"}
    assert is_hidden(hide_address(url))
    parts = urlsplit(encode_secrets(url))
    assert (parts.hostname, parts.fragment) == ("camera", "")


@pytest.mark.parametrize(
    ("address", "shown"),
    [
        ("rtsps://nvr:7441/aB3dE5gH?enableSrtp", "rtsps://nvr:7441/***"),
        ("rtsp://me:x@nvr/live/0123456789abcdef0123", "rtsp://me:***@nvr/live/***"),
        ("rtsp://me:x@nvr/live/aB3_dE5gH_0123456789", "rtsp://me:***@nvr/live/***"),
        ("rtsp://me:x@cam/h264Preview_01_main", "rtsp://me:***@cam/h264Preview_01_main"),
        ("rtsp://me:a@b?c=d@cam/main", "rtsp://***/***"),
        ("rtsp://me:12/a&b=c@cam/main", "rtsp://***/***"),
        ("rtsp://me:secret#cam/main", "rtsp://***/***"),
        ("rtsp://me:1234cam:554/main", "rtsp://***/***"),
        ("http://me:x@cam:80/snap?u=me@mail.org&p=x", "http://me:***@cam:80/***"),
        ("http://me:x@cam/snap?u=me&p=x", "http://me:***@cam/snap?u=me&p=***"),
        ("rtsp://aToken@[fe80::1]:554/", "rtsp://***@[fe80::1]:554/"),
        ("rtsp://me@mail.org:x@cam/realmonitor?channel=1", "rtsp://me@mail.org:***@cam/realmonitor?channel=1"),
        ("http://cam/video?loginuse=me&loginpas=a&b", "http://cam/***"),
        ("rtsp://cam:554/user=me@mail.org&password=x", "rtsp://cam:554/***"),
        ("http://me:x@cam/video?usr=me&pw=x", "http://me:***@cam/video?usr=me&pw=***"),
        ("pulse:@DEFAULT_SOURCE@", "pulse:@DEFAULT_SOURCE@"),
        ("/videos/06:00@feeder.mp4", "/videos/06:00@feeder.mp4"),
        ("mqtt://broker:1883", "mqtt://broker:1883"),
        ("plughw:1,0", "plughw:1,0"),
    ],
)
def test_what_an_address_shows(address, shown):
    assert hide_address(address) == hide_address(shown) == shown
    assert redact(f"Opening '{address}': it failed.") == f"Opening '{shown}': it failed."


def test_an_address_whose_host_is_unclear_is_refused():
    with pytest.raises(MediaError, match="write the others as %40"):
        open_media("http://me:a@127.0.0.1:1?c=d@127.0.0.1:1/main")
    with pytest.raises(MediaError, match="the @ after the password is missing"):
        open_media("rtsp://127.0.0.1:secret127.0.0.1/main")


@pytest.mark.parametrize("password", ["ab@cd", "ab#cd", "a b:c/d?e", "ab&cd"])
def test_a_password_in_the_query_reaches_the_camera_whole_and_no_message(password):
    asked = []

    class Camera(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(parse_qs(urlsplit(self.path).query))
            self.send_error(404 if asked[-1]["password"] == [password] else 401)

    with HTTPServer(("127.0.0.1", 0), Camera) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        with pytest.raises(MediaError, match=r"^There is no stream at that path\.$"):
            open_media(f"http://127.0.0.1:{server.server_port}/flv?user=admin&password={password}&channel=1")
        server.shutdown()
    assert asked[-1] == {"user": ["admin"], "password": [password], "channel": ["1"]}


@pytest.mark.parametrize(
    "address", ["me:secret@cam/main", "rtsp:/cam/secret", "rtsp//me:secret@cam", "cam/?pwd=secret"]
)
def test_an_address_with_a_mistyped_start_is_not_shown_as_a_files_name(address):
    assert hide_address(address) == "***"
    assert is_hidden("***")
    with pytest.raises(MediaError, match=r"^Its address must start with rtsp:// or http://\.$"):
        open_media(address)
