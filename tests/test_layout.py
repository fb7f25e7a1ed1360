"""What ``lint-imports`` does not see."""

import re
from graphlib import TopologicalSorter
from importlib.util import find_spec
from pathlib import Path

import grimp

ROOT = Path(__file__).parents[1]


def test_no_module_is_in_an_import_cycle_even_with_its_own_package():
    graph = grimp.build_graph(
        "spacy_sts", "training", cache_dir=None, exclude_type_checking_imports=True
    )
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports) > 100


def test_every_documented_script_exists():
    docs = "".join(page.read_text("utf-8") for page in ROOT.glob("docs/*.md"))
    documented = set(re.findall(r"python -m (training\.[a-z_.]+[a-z])\b", docs))
    assert "training.data.fetch_data" in documented
    assert [name for name in documented if not find_spec(name)] == []
