from hypothesis import given, settings
from hypothesis import strategies as st

from ornimetrics.redaction import encode_login, redact


@settings(max_examples=200, derandomize=True)
@given(st.text(st.characters(codec="utf-8", exclude_categories=["Cc"]), min_size=1))
def test_any_password_is_hidden_and_encoded_once(password):
    url = f"rtsp://admin:{password}@camera:554/main"
    assert redact(url) == redact(encode_login(url)) == "rtsp://admin:***@camera:554/main"
    assert encode_login(encode_login(url)) == encode_login(url)


def test_a_password_in_the_query_is_hidden():
    assert redact("http://camera/video?user=admin&pwd=secret&x=1") == "http://camera/video?user=admin&pwd=***&x=1"
