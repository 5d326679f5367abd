"""Between a settings document and its YAML text."""

import codecs
from collections.abc import Hashable, Sequence

import voluptuous as vol
import yaml

from ornimetrics.errors import SettingsError
from ornimetrics.redaction import redact
from ornimetrics.settings_file.schema import Document, check

MAX_BYTES = 1 << 20


def decode(content: bytes, origin: str) -> str:
    if len(content) > MAX_BYTES:
        raise SettingsError(f"{origin}: it is larger than 1 MB, which is too large for settings.")
    try:
        text = content.decode("utf-16" if content[:2] in {codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE} else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise SettingsError(f"{origin}, line {line}: this is not UTF-8 text. Save the file as UTF-8.") from None
    return text.replace("\N{NO-BREAK SPACE}", " ")  # as pasted from a web page


def is_blank(text: str) -> bool:
    """It has only comments, or what a power cut leaves."""
    return all(line.strip(" \t\0")[:1] in {"", "#"} for line in text.splitlines())


def parse(text: str, origin: str) -> Document:
    try:
        _refuse_signs(text, origin)
        root = yaml.compose(text, yaml.SafeLoader)
        return check({} if root is None else _plain(root) or {})
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        problem = "indent with spaces, not tabs" if "'\\t'" in str(error.problem) else error.problem
        raise SettingsError(f"{origin}, line {line}: {problem}.") from None
    except (yaml.YAMLError, RecursionError):
        raise SettingsError(f"{origin}: this is not a YAML settings file.") from None
    except vol.Invalid as error:
        raise SettingsError(f"{origin}, line {_line(root, error.path) if root else 1}: {explain(error)}") from None


def explain(error: vol.Invalid) -> str:
    where = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in error.path).lstrip(".")
    sentence = " ".join(f"{where}: {error.msg}".removeprefix(": ").split())
    return redact(sentence if sentence.endswith((".", "?")) else f"{sentence}.")


def _refuse_signs(text: str, origin: str) -> None:
    """YAML would misread a password that starts with one of them, or quote it in its error."""
    for token in yaml.scan(text, yaml.SafeLoader):
        if isinstance(token, yaml.TagToken | yaml.AnchorToken | yaml.AliasToken) and token.start_mark:
            raise SettingsError(
                f"{origin}, line {token.start_mark.line + 1}: a value that starts with !, & or * needs quotes. "
                "!secret, !include and anchors do not work here."
            )


def _plain(node: yaml.Node) -> object:
    """Scalars stay text until the schema reads them, so that a password of 0123 or a name of `no` survives."""
    if isinstance(node, yaml.SequenceNode):
        return [_plain(item) for item in node.value]
    if isinstance(node, yaml.MappingNode):
        mapping: dict[str, object] = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise yaml.MarkedYAMLError(problem="expected the name of a setting", problem_mark=key.start_mark)
            if key.value in mapping:
                raise yaml.MarkedYAMLError(problem=f"'{key.value}' is given twice", problem_mark=key.start_mark)
            mapping[key.value] = _plain(value)
        return mapping
    return None if node.tag.endswith(":null") else node.value


def _line(node: yaml.Node, path: Sequence[Hashable]) -> int:
    mark = node.start_mark
    for part in path:
        if isinstance(node, yaml.SequenceNode) and isinstance(part, int):
            node = node.value[part]
            mark = node.start_mark
        elif isinstance(node, yaml.MappingNode):
            for key, value in node.value:
                if key.value == str(part):
                    mark, node = key.start_mark, value
    return int(mark.line) + 1


def rewrite(text: str, old: Document, new: Document) -> str:
    """The text of `new`. Sections that have not changed keep their layout and comments."""
    root = yaml.compose(text, yaml.SafeLoader)
    lines = [f"{line}\n" for line in text.splitlines()]
    starts = [(key.value, key.start_mark.line) for key, _ in root.value] if isinstance(root, yaml.MappingNode) else []
    end = len(lines)
    lines += [_dump({key: value}) for key, value in new.items() if key not in dict(starts)]
    for key, start in reversed(starts):
        while end > start + 1 and lines[end - 1].lstrip()[:1] in {"", "#"}:
            end -= 1
        if old.get(key) != new.get(key):
            lines[start:end] = [_dump({key: new[key]})] if key in new else []
        end = start
    try:
        if parse(edited := "".join(lines), "") == new and not is_blank(edited):  # which would read as an accident
            return edited
    except SettingsError:
        pass  # a file in braces cannot be edited by lines
    return _dump(new)


def _dump(document: Document) -> str:
    return yaml.safe_dump(document, sort_keys=False, allow_unicode=True, width=4000)
