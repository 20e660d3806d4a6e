"""docs/metrics.md has every metric that the libraries and the services register."""

import re

from local_stack import ROOT


def test_it_has_exactly_the_metrics_of_the_source():
    page = (ROOT / "docs/metrics.md").read_text()
    source = "".join(
        file.read_text()
        for folder in ("libs", "services")
        for file in (ROOT / folder).glob("*/src/**/*.cpp")
    )
    registration = r'\.(?:counters|counters_by|gauges|histograms)\(\s*"holdfast_(\w+)"'
    listed = set(re.findall(r"^\| `(\w+)` \|", page, re.M))
    assert listed
    assert listed == set(re.findall(registration, source))
