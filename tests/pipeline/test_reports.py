"""What rules report is summed exactly, however the city is cut up and whatever is reused."""

import math
from fractions import Fraction

import numpy as np
import pytest

import cityloom
from cityloom.base import limits
from cityloom.cli.report import print_reports
from cityloom.engine.sums import ExactSum
from tests.engine.support import diagnose, start_rule
from tests.pipeline.cities import city, generated, grammar, manifest_of, nodes_of

#: Its values differ so much in size that adding them as floats gives another sum for each order.
LOTS = grammar("""
    @rule("Block")
    def block(s, col):
        for lot in s.repeat("x", 3):
            value = lot.uniform(-1, 1) * 10 ** lot.randint(-8, 14)
            lot.mark("Lot", value=value)
            lot.report("worth", value)
            lot.inset(2).report("nothing")
        s.report(f"tiles in column {col}")
        if col == 1:
            s.goal("Park")

    @rule("Park")
    def park(s):
        s.report("lawn", 0.1)
""")


def test_sums_are_exact_at_any_region_size_and_outlast_reuse(tmp_path, capsys):
    whole = manifest_of(generated(city(3, 2, LOTS), tmp_path / "whole"))["reports"]
    values = [node["attributes"]["value"] for node in nodes_of(tmp_path / "whole", "Lot")]
    assert sum(values) != math.fsum(values)
    assert whole == {
        "lawn": {"sum": 0.2, "count": 2},
        **{f"tiles in column {col}": {"sum": 2, "count": 2} for col in range(3)},
        "worth": {"sum": math.fsum(values), "count": 120},
    }
    cityloom.generate(city(3, 2, LOTS, region_size=60), tmp_path / "cut", workers=2)
    assert manifest_of(tmp_path / "cut")["reports"] == whole
    again = manifest_of(generated(city(3, 2, LOTS.replace("0.1", "600"), region_size=60), tmp_path / "cut"))
    assert (again["totals"]["reused"], again["reports"]) == (4, whole | {"lawn": {"sum": 1200, "count": 2}})
    print_reports(cityloom.open_result(tmp_path / "cut").manifest.reports)
    assert "lawn: 1,200 from 2 shapes\n" in capsys.readouterr().out


def test_no_term_is_too_small_to_count():
    terms = [1e18, 5e-324, -1e18, 0.1, -2.5e-310, 0.0, -0.3, 2**53 - 1]
    exact = ExactSum()
    exact.add(np.array(terms * 1000))
    assert sum(map(Fraction, exact.parts())) == 1000 * sum(map(Fraction, terms))


@pytest.mark.parametrize("region_size", [60, 240])
def test_a_city_has_only_so_many_names(region_size, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "REPORTS", 4)
    with pytest.raises(cityloom.InputError, match="a city may report at most 4 names"):
        generated(city(3, 1, LOTS, region_size=region_size), tmp_path)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ('" "', "a report needs a name"),
        ('"a", -1e30', "at most 1e+18 in size, not -1e+30"),
        ('"a", "b"', "needs a number for 'value'"),
    ],
)
def test_what_cannot_be_summed_is_refused_at_its_line(call, message):
    (found,) = diagnose(start_rule(f"s.report({call})"))
    assert (found.severity, found.line) == ("error", 6)
    assert message in found.message
