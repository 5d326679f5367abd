import ast
import re

from tests.support.process import ROOT

PACKAGE = ROOT / "addon/ornimetrics"
SQL = re.compile(r"\b(SELECT .+ FROM|INSERT (OR \w+ )?INTO|UPDATE \w+ SET|DELETE FROM|PRAGMA)\b", re.DOTALL)
CONNECTION = {"database", "execute", "executemany", "executescript"}


def uses_sql(path):
    return any(
        (isinstance(node, ast.Attribute) and node.attr in CONNECTION)
        or (isinstance(node, ast.Constant) and isinstance(node.value, str) and SQL.search(node.value))
        for node in ast.walk(ast.parse(path.read_bytes()))
    )


def test_only_the_journal_writes_sql_or_holds_its_connection():
    """The import contract cannot see this, as a `Journal` hands its connection to whoever asks."""
    assert {path.relative_to(PACKAGE).parts[0] for path in PACKAGE.rglob("*.py") if uses_sql(path)} == {"journal"}
