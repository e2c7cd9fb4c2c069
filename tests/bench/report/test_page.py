"""report.html in a real browser."""

import re
import shutil
import subprocess
from base64 import b64decode
from collections import Counter
from copy import deepcopy
from dataclasses import replace

import numpy as np
import pytest
from selenium.webdriver.support.select import Select

from bench.analysis.graph_scores import mark_edges
from bench.networks import Graph
from bench.report import write_outputs
from bench.store.records import DataKey, DataSet, Fit, MethodInfo, Results

from ..analysis.synthetic import grid, sweep

# Each drawn edge as its class and the names in the boxes nearest to its tail and its arrowhead.
DRAWN_EDGES = """
const boxes = [...arguments[0].querySelectorAll(".boxes rect")].map((box) => box.getBBox());
const names = arguments[0].querySelectorAll(".labels text");
const nameAt = ({x, y}) => names[boxes.findIndex((box) =>
    y > box.y && y < box.y + box.height
    && x > box.x - 3 && x < box.x + box.width + 3)].textContent;
return [...arguments[0].querySelectorAll(".edges path")].map((path) => {
    const ends = [0, path.getTotalLength()].map((at) => nameAt(path.getPointAtLength(at)));
    if (path.hasAttribute("marker-start")) ends.reverse();
    return [path.getAttribute("class"), ...ends];
});
"""
# How many extra edges the true graph has room for, and how many would be partly out of sight.
HIDDEN_EXTRAS = """
const svg = document.querySelector("#gallery svg"), {width, height} = svg.viewBox.baseVal;
const {boxes, columns} = measure(svg);
const pairs = boxes.flatMap((a) => boxes.filter((b) => b !== a).map((b) => [a, b]));
const path = document.createElementNS(svg.namespaceURI, "path");
const isHidden = ({x, y}) => x < 0 || y < 0 || x > width || y > height || boxes.some((box) =>
    x > box.left + 1 && x < box.right - 1 && y > box.top && y < box.bottom);
const hidden = pairs.filter(([a, b]) => {
    path.setAttribute("d", curve(a, b, columns));
    const step = path.getTotalLength() / 20;
    return Array.from({length: 20}, (_, k) => path.getPointAtLength(k * step)).some(isHidden);
});
return [pairs.length, hidden.length];
"""
# The cells that pass the window's edge, and the numbers that are broken over two lines.
CUT_CELLS = """
const cut = [...document.querySelectorAll("th, td")].filter((cell) =>
    cell.getBoundingClientRect().right > innerWidth || cell.scrollWidth > cell.clientWidth + 1
).map((cell) => cell.textContent);
for (const cell of document.querySelectorAll("td:not(.long), td *")) {
    for (const node of [...cell.childNodes].filter((child) => child.data)) {
        for (const found of node.data.matchAll(/[-+±]?\\d[\\d.e/-]*/g)) {
            const range = new Range();
            range.setStart(node, found.index);
            range.setEnd(node, found.index + found[0].length);
            if (range.getClientRects().length > 1) cut.push(found[0]);
        }
    }
}
return cut;
"""


@pytest.fixture
def find(browser, run, tmp_path):
    """Finds elements by selector in a copy of the report that has no other file beside it."""
    shutil.copy(run[0] / "report.html", tmp_path)
    browser.get((tmp_path / "report.html").as_uri())
    yield lambda selector: browser.find_elements("css selector", selector)
    assert browser.get_log("browser") == []


def test_the_page_is_whole_and_labels_stay_text(find, results):
    assert [image.get_property("naturalWidth") > 0 for image in find("img")] == [True] * 7
    assert find("section")[0].get_attribute("id") == "results" and not find("#verdicts")
    assert results.methods["good"].label in find("#results table")[0].text
    assert "Structural Hamming distance" in find("#terms")[0].text
    assert "experiment: test" in find("#config")[0].text
    assert "repetitions 0-1" in find("#comparisons")[0].text


def test_tables_sort_by_number_with_gaps_last(find):
    table = find("#tables table")[1]
    headings = table.find_elements("css selector", "thead th")
    column = [heading.text for heading in headings].index("SHD")
    orders = []
    for _ in range(2):
        headings[column].click()
        cells = table.find_elements("css selector", f"tbody td:nth-child({column + 1})")
        *numbers, one, other = (cell.text.split()[0] for cell in cells)
        assert {one[0], other[0]} == {"–", "("}  # neither can be ranked
        orders.append(list(map(float, numbers)))
    assert orders[0] == sorted(set(orders[0])) == orders[1][::-1]


def test_each_estimate_is_drawn_with_its_errors(find, browser, results):
    assert (
        "Flaky on ALARM (data: paper, n = 50, repetition 0): failed. ValueError"
        in find("#gallery")[0].text
    )
    Select(find("#choose-network")[0]).select_by_index(1)
    Select(find("#choose-n")[0]).select_by_visible_text("100")
    key = ("../Overview", "paper", 100, 0)
    data_set, kinds = results.data_sets[key], set()
    fits = [fit for fit in results.fits if fit.key == key]
    for fit, figure in zip(fits, find("#gallery figure")[1:], strict=True):
        expected = [
            [kind, data_set.names[source], data_set.names[target]]
            for kind, mask in mark_edges(data_set.truth.matrix(), fit.graph.matrix()).items()
            for target, source in np.argwhere(mask)
        ]
        assert sorted(browser.execute_script(DRAWN_EDGES, figure)) == sorted(expected)
        lines = figure.find_elements("css selector", "details p")
        listed = [
            [kind.lower(), *edge.split(" → ")]
            for kind, edges in (line.get_attribute("textContent").split(": ") for line in lines)
            for edge in edges.split("; ")
        ]
        assert sorted(listed) == sorted(edge for edge in expected if edge[0] != "right")
        kinds |= {kind for kind, *_ in expected}
    assert kinds == {"right", "reversed", "missing", "extra"}


def test_extra_edges_pass_behind_no_box(find, browser):
    nodes = len(find("#gallery figure:first-child .boxes rect"))
    assert nodes > 5
    assert browser.execute_script(HIDDEN_EXTRAS) == [nodes * (nodes - 1), 0]


def test_failures_are_grouped_by_their_message(find):
    assert [heading.text for heading in find("#failures summary")] == [
        "Flaky, 5 fits: ValueError: n <= p",
        "Flaky, 3 fits: ValueError: NaN in X.",
    ]
    assert 'File "mine.py", line 3' in find("#failures pre")[0].get_attribute("textContent")


@pytest.mark.parametrize("kept_in_memory", [True, False])
def test_after_back_the_graphs_are_those_that_the_menus_name(find, browser, kept_in_memory):
    if not kept_in_memory:  # a page with such a listener is loaded anew
        browser.execute_script("addEventListener('unload', () => {})")
    Select(find("#choose-n")[0]).select_by_visible_text("100")
    browser.get("about:blank")
    browser.back()
    assert Select(find("#choose-n")[0]).first_selected_option.text == "100"
    assert all("n = 100," in caption.text for caption in find("#gallery figcaption"))


def test_the_choice_of_graphs_outlasts_a_link_within_the_page(find, browser):
    browser.execute_script("addEventListener('unload', () => {})")
    Select(find("#choose-n")[0]).select_by_visible_text("100")
    find("#fit")[0].click()
    find("nav a")[0].click()
    browser.get("about:blank")
    browser.back()
    assert Select(find("#choose-n")[0]).first_selected_option.text == "100"
    assert find("#fit")[0].is_selected()


def test_on_a_phone_nothing_is_cut_off_and_labels_are_legible(find, browser):
    phone = {"width": 360, "height": 700, "deviceScaleFactor": 2, "mobile": True}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    try:
        browser.execute_script("document.querySelectorAll('details').forEach(d => d.open = true)")
        assert browser.execute_script("return document.documentElement.scrollWidth") == 360
        assert browser.execute_script(CUT_CELLS) == []
        pair = find("#comparisons tbody tr")[-1].text
        assert "Flaky" in pair and "[S2]" in pair
        assert min(label.rect["height"] for label in find("#gallery .labels text")[:12]) >= 12
    finally:
        browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


def test_the_dark_theme(find, browser):
    def brightness(name):
        return int(find("body")[0].value_of_css_property(name).split(",")[1])

    assert brightness("background-color") > 200 > 50 > brightness("color")
    dark = [{"name": "prefers-color-scheme", "value": "dark"}]
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": dark})
    try:
        assert brightness("color") > 200 > 50 > brightness("background-color")
    finally:
        browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": []})


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="poppler is not installed")
def test_every_cell_and_every_node_is_printed_on_a4(find, browser):
    script = (
        "return [...document.querySelectorAll('td, #gallery .labels text')].map(e => e.textContent)"
    )
    words = Counter(" ".join(browser.execute_script(script)).split())
    pdf = b64decode(browser.execute_cdp_cmd("Page.printToPDF", {"preferCSSPageSize": True})["data"])
    text = subprocess.run(["pdftotext", "-raw", "-", "-"], input=pdf, capture_output=True).stdout
    printed = "".join(text.decode().split())
    assert len(words) > 100
    assert [word for word, count in words.items() if printed.count(word) < count] == []


def test_print_opens_short_lists_and_leaves_long_ones_folded(browser, tmp_path, no_figures):
    write_outputs(sweep(lambda *_: 0.5, grid("a", k=range(16)), ["x"], [50]), tmp_path)
    browser.get((tmp_path / "report.html").as_uri())
    browser.execute_script("dispatchEvent(new Event('beforeprint'))")
    folded = browser.find_elements("css selector", "details:not([open]) > summary")
    assert [summary.text for summary in folded] == ["Pairs of methods: 120"]


def test_failures_that_differ_only_by_a_number_are_one_group(tmp_path, no_figures):
    results = sweep(lambda *_: "error", grid("a", k=[1, 2]), ["x"], [50], repetitions=3)
    said = [
        *("rank 7 of [ 1.5  -2e-08] at 0x7f3a", "rank 12 of [10.25 3.] at 0xbeef"),
        *["rank 1,000 of [0 1] at 0x1"] * 2,
        *["no rank"] * 2,
    ]
    fits = [replace(fit, error=text) for fit, text in zip(results.fits, said, strict=True)]
    write_outputs(replace(results, fits=fits), tmp_path)
    assert re.findall("<summary>(The grid.*?)<", (tmp_path / "report.html").read_text("utf-8")) == [
        f"The grid of a, 4 fits: {said[0]} (the numbers vary)",
        "The grid of a, 2 fits: no rank",
    ]


def test_lags_and_confounded_pairs_are_drawn_and_nothing_is_changed(browser, tmp_path):
    key = DataKey("net", "series", 50, 0)
    truth = Graph.from_edges(3, [(2, 1, 0, 1), (1, 2, 0, 1), (1, 0, 1, 1), (0, 0, 1, 1)], [(0, 2)])
    found = Graph.from_edges(3, [(2, 1, 0, 1), (1, 0, 2, 1)], [(0, 2), (0, 1)])
    data_sets = {key: DataSet(("c", "b", "a"), truth, False, 0, 0)}
    fits = [Fit(key, "m", "ok", 1, found)]
    results = Results({"figure": "hidden"}, {}, {"m": MethodInfo("m", "M")}, data_sets, fits)
    before = deepcopy(results)
    write_outputs(results, tmp_path)
    assert results == before
    assert (tmp_path / "figures/hidden.png").exists()
    browser.get((tmp_path / "report.html").as_uri())
    true, estimate = browser.find_elements("css selector", "#gallery figure")
    assert ["hidden cause", "a", "c"] in browser.execute_script(DRAWN_EDGES, true)
    assert "Confounded pairs: 1 right, 0 missing, 1 extra" in estimate.text
    assert "lag 1" in estimate.text and "lag 2" in estimate.text
    lines = estimate.find_elements("css selector", "details p")
    assert [line.get_attribute("textContent") for line in lines] == [
        "Missing: b → a; b → c at lag 1",
        "Extra: b → c at lag 2; b ↔ c",
    ]
    assert browser.get_log("browser") == []
