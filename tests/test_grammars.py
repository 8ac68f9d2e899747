"""The parser's tables are built once."""

import subprocess
import sys
from pathlib import Path


def test_a_second_process_loads_the_tables(tmp_path):
    (tmp_path / "tiny.lark").write_text('start: "x"')
    script = """if True:
        import pathlib, sys, lark
        from formulas.grammars import parser_for
        class Builder(lark.Transformer):
            def start(self, _): return "built"
        if sys.argv[2] == "load": lark.lark.load_grammar = None
        print(parser_for(pathlib.Path(sys.argv[1]), Builder()).parse("x"))
    """

    def run(how):
        words = [sys.executable, "-c", script, tmp_path / "tiny.lark", how]
        assert subprocess.check_output(words, cwd=Path(__file__).parent.parent, text=True).strip() == "built"
        (tables,) = (tmp_path / "__pycache__").iterdir()
        return tables, tables.stat().st_ino, tables.stat().st_mtime_ns

    tables, *_ = first = run("build")
    assert run("load") == first
    tables.write_bytes(tables.read_bytes()[:100])
    assert run("build")[0].stat().st_size > 100
