"""`cityloom generate --watch`, as a real process."""

import json
import os
import signal

from tests.cli.process import started
from tests.pipeline.cities import city, grammar, snapshot
from tests.pipeline.model_files import boxes_obj

RULES = "HUT = model('hut.obj')\n@rule('Block')\ndef block(s):\n    s.place(HUT)\n"
CUBE = (0, 0, 0), (1, 1, 1)


def test_every_input_is_watched_and_a_bad_save_spares_the_result(tmp_path):
    def save(name, text):
        (tmp_path / "draft").write_text(text)
        (tmp_path / "draft").replace(tmp_path / name)

    def spec(width):
        return json.dumps(city(width, 1, "") | {"grammars": ["rules.py"]})

    def outcome():
        """The next run's triangles, or its first error."""
        printed = json.loads(process.stdout.readline())
        return printed["totals"]["triangles"] if "totals" in printed else printed["diagnostics"][0]["message"]

    save("spec.json", spec(1))
    save("rules.py", grammar(RULES))
    with started("generate", "spec.json", "--watch", "--json", "--workers", 1, cwd=tmp_path) as process:
        assert "'hut.obj' cannot be read" in outcome()
        save("hut.obj", boxes_obj(CUBE))
        assert outcome() == 12
        before = snapshot(tmp_path / "out")
        save("rules.py", grammar(RULES + "    s.fill("))
        assert "never closed" in outcome()
        assert snapshot(tmp_path / "out") == before
        save("rules.py", grammar(RULES + "    s.fill(RED)"))
        assert outcome() == 14
        save("spec.json", "{")
        assert "not valid JSON" in outcome()
        save("spec.json", spec(2))
        assert outcome() == 28
        save("hut.obj", boxes_obj(CUBE, CUBE))
        assert outcome() == 52
        os.killpg(process.pid, signal.SIGINT)
        rest, errors = process.communicate()
    assert (process.returncode, rest, "Traceback" in errors) == (130, "", False)
    assert "rules.py:9" in errors
