"""The order of packages is the one in docs/architecture.md."""

import ast
import re
from pathlib import Path

ROOT = Path(__file__).parent.parent


def imports():
    """(importing package, imported module) for every import in the source, lazy ones too."""
    for file in (ROOT / "selpref").rglob("*.py"):
        package = file.relative_to(ROOT / "selpref").parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Import):
                yield from ((package, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from ((package, f"{node.module}.{alias.name}") for alias in node.names)


def test_imports_run_one_way_along_the_flow():
    table = (ROOT / "docs" / "architecture.md").read_text().split("## Packages")[1].split("\n## ")[0]
    order = re.findall(r"`(\w+)`", " ".join(re.findall(r"^\| (`.*?) \|", table, re.MULTILINE)))
    assert {package for package, _ in imports() if not package.startswith("__")} == set(order)
    backward = {
        (package, module)
        for package, module in imports()
        if module.startswith("selpref.")
        and not package.startswith("__")
        and (imported := module.split(".")[1]) in order
        and order.index(imported) > order.index(package)
    }
    assert not backward


def test_only_the_spark_layer_imports_pyspark():
    assert {package for package, module in imports() if module.startswith(("pyspark", "py4j"))} == {"spark"}
