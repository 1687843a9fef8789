"""The report of the small project, read in a real browser."""

import re
import shutil
from xml.etree import ElementTree

import duckdb
import pytest
from playwright.sync_api import expect, sync_playwright

from hessdb.model.binaries.features import COMBINED, FEATURES, PROPERTIES
from hessdb.project.layout import DATABASE
from hessdb.report.definitions import equation_lines
from hessdb.report.page import write_report
from hessdb.schema.results import RESULT_TABLES

MARKUP = "<img src=x onerror=\"document.title='run'\"> $\\bad{$ </table></script> & {{ 1 }}"
DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 360, "height": 740}
PLOTS = "figure svg"
# Where on the screen a plot's series has its first point.
FIRST_POINT = """path => {
    const [x, y] = path.getAttribute("d").match(/-?\\d+/g);
    const point = new DOMPoint(x, y).matrixTransform(path.getScreenCTM());
    return [point.x, point.y];
}"""


@pytest.fixture(scope="module")
def database(built, tmp_path_factory):
    """The small project's, with a lab file whose every text looks like markup, and MgO in doubt."""
    path = shutil.copyfile(built.root / DATABASE, tmp_path_factory.mktemp("report") / "hess.duckdb")
    with duckdb.connect(path) as connection:
        source = "INSERT INTO sources BY NAME SELECT * REPLACE ('lab:' || $1 AS source, $1 AS citation, NULL AS bibtex)"
        connection.execute(f"{source} FROM sources LIMIT 1", [MARKUP])
        connection.execute("INSERT INTO rejected VALUES ('lab:' || $1, '', 1, $1, $1)", [MARKUP])
        connection.execute("UPDATE recommended SET is_doubtful = true, doubt = ? WHERE formula = 'MgO'", [MARKUP])
    return path


@pytest.fixture(scope="module")
def value(database):
    def first_cell(query):
        with duckdb.connect(database, read_only=True) as connection:
            return connection.execute(query).fetchone()[0]

    return first_cell


@pytest.fixture(scope="module")
def report(database):
    write_report(database, database.parent / "report")
    return database.parent / "report"


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def opened(browser, tmp_path):
    """Opens a report's page alone, away from its folder and offline. A request or an error fails the test."""
    pages, events = [], []

    def open_alone(folder, **options):
        address = shutil.copyfile(folder / "index.html", tmp_path / "alone.html").as_uri()
        pages.append(page := browser.new_page(offline=True, **options))
        page.on("request", lambda request: request.url == address or events.append(request.url))
        page.on("pageerror", lambda error: events.append(error))
        page.goto(address)
        return page

    yield open_alone
    for page in pages:
        page.close()
    assert events == []


@pytest.fixture
def page(opened, report):
    return opened(report, viewport=DESKTOP)


@pytest.fixture
def phone(opened, report):
    return opened(report, viewport=PHONE, has_touch=True, is_mobile=True)


@pytest.fixture
def report_after(database, tmp_path):
    def write(statements):
        with duckdb.connect(shutil.copyfile(database, tmp_path / "changed.duckdb")) as connection:
            connection.execute(statements)
        write_report(tmp_path / "changed.duckdb", tmp_path / "report")
        return tmp_path / "report"

    return write


def tips_of(plot):
    """What each point says, from left to right, as the arrow key reaches it."""
    return plot.evaluate("""svg => Array.from(svg.querySelectorAll(".series"))
        .flatMap((path) => path.getAttribute("d").match(/m/g))
        .map(() => {
            svg.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
            return Array.from(document.getElementById("tip").children, (line) => line.textContent);
        })""")


def shown(number):
    return f"{number:.3f}".replace("-", "−")


def test_the_first_screen_names_the_snapshot_and_the_best_model_beside_dft(page, value):
    assert value("SELECT snapshot_id FROM snapshot") in page.title()
    for part in ("#best", "#beside-dft"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    mae = value("SELECT value FROM metrics WHERE (model, split, metric) = ('multifidelity', 'cv', 'mae')")
    assert re.search(f"Multifidelity model.*{mae:.3f} eV/atom", page.inner_text("#best"))
    of_source = """
        SELECT avg(abs(dft_ev_atom - reference_ev_atom)) FROM dft_matches JOIN predictions USING (formula)
        WHERE source = '{}' AND model = 'multifidelity' AND split = 'cv' AND formation_energy_ev_atom IS NOT NULL
    """
    heading, of_dft, *_ = page.locator("#beside-dft tr").all_inner_texts()
    assert heading.split("\t")[1:] == ["Materials Project (MP)", "OQMD"]
    assert of_dft.split("\t")[1:] == [shown(value(of_source.format(source))) for source in ("mp", "oqmd")]


def test_the_best_model_is_whichever_errs_least(opened, report_after):
    exact = "UPDATE predictions SET formation_energy_ev_atom = reference_ev_atom"
    page = opened(report_after(f"{exact} WHERE (model, dataset, split) = ('random_forest', 'binaries', 'cv')"))
    assert "Random forest" in page.inner_text("#best")


def test_rebuilt_descriptors_are_called_so_and_each_equation_has_its_own_name(page, value):
    assert not re.search("paper's (own|one term|two terms,)|best formula", page.text_content("main"), re.IGNORECASE)
    names = [heading.split(". ", 1)[1] for heading in page.locator(".equation h4").all_inner_texts()]
    assert len(set(names)) == value("SELECT count(DISTINCT (model, dataset)) FROM terms") > 3
    titles = [page.text_content(f"#figure-{name}") for name in ("binaries", "formulas")]
    numbers = [re.search(r"SISSO, two terms \(eq. (\d+)\)", title)[1] for title in titles]
    assert "measured binaries" in page.inner_text(f"#equation-{numbers[0]} h4")
    assert "stand-in" in page.inner_text(f"#equation-{numbers[1]} h4")
    rebuilt = page.locator(".equation", has_text="Rebuilt from the paper's prose")
    assert [text.count("Rebuilt descriptor") for text in rebuilt.all_inner_texts()] == [1, 1]


@pytest.mark.parametrize(
    ("miss", "verdict"),
    [(5, "Every model did worse.*too high, by up to 5.00 eV/atom"), (0, "No model did worse in")],
)
def test_forward_validation_is_put_into_words(opened, report_after, miss, verdict):
    missed = f"UPDATE predictions SET formation_energy_ev_atom = reference_ev_atom + {miss} WHERE split = 'forward'"
    text = opened(report_after(missed)).inner_text("#forward-verdict")
    assert re.match(verdict, text.replace(" than", ""))


@pytest.mark.parametrize("figure", ["against_dft", "headline", "descriptors", "descriptor_map", "binaries"])
def test_a_doubtful_value_is_marked_and_says_why(page, figure):
    plot = page.locator(f"#figure-{figure} svg").first
    assert "Doubtful measurement" in plot.text_content()
    [tip] = [tip for tip in tips_of(plot) if tip[0] == "MgO"]
    assert f"Doubtful: {MARKUP}" in tip


def test_a_published_value_that_a_better_one_displaced_is_marked(opened, report_after):
    row = "source = 'pymatgen' AND formula = 'NaCl'"
    page = opened(report_after(f"UPDATE evidence SET verdict = 'conflicts' WHERE {row}"))
    [tip] = [tip for tip in tips_of(page.locator("#figure-headline svg").first) if tip[0] == "NaCl"]
    assert "Doubtful: it conflicts with the recommended value" in tip
    assert "NaCl" in page.text_content("#doubted")


def test_a_tooltip_gives_the_stored_values_under_their_names(page, value):
    [tip] = [tip for tip in tips_of(page.locator("#figure-multifidelity svg").first) if tip[0] == "NaCl"]
    row = "FROM predictions WHERE (model, split, formula) = ('multifidelity', 'cv', 'NaCl')"
    measured, predicted = (value(f"SELECT {name}_ev_atom {row}") for name in ("reference", "formation_energy"))
    assert tip == ["NaCl", f"Measured (eV/atom): {shown(measured)}", f"Predicted (eV/atom): {shown(predicted)}"]


def test_a_ternary_tooltip_gives_energies_and_no_coordinates(page, value):
    tips = tips_of(page.locator("#figure-ternary_hull svg"))
    labels = {line.split(": ")[0] for tip in tips for line in tip[1:]} - {"Doubtful measurement"}
    energies = {f"{name} (eV/atom)" for name in ("Predicted", "Measured", "Above the hull")}
    assert labels == energies | {"Probability of being stable"}
    name, predicted, *_ = next(tip for tip in tips if any(line.startswith("Measured") for line in tip))
    row = "FROM predictions JOIN compounds USING (formula) "
    row += f"WHERE (model, split, name) = ('multifidelity', 'new', '{name}')"
    assert predicted == f"Predicted (eV/atom): {shown(value(f'SELECT formation_energy_ev_atom {row}'))}"


def test_every_plot_has_a_name_and_the_keyboard_reaches_its_labelled_points(page):
    plots, reached = page.locator(PLOTS), 0
    assert page.get_by_role("img", name=re.compile(".{12}")).count() == plots.count() > 30
    for _ in range(page.locator(f"{PLOTS}, a, summary, .scroll, .formula, pre").count()):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.tagName") == "svg":
            page.keyboard.press("End")
            _, *lines = page.locator("#tip > *").all_inner_texts()
            assert lines and all(re.fullmatch(".+: .+", line) for line in lines)
            if (reached := reached + 1) == plots.count():
                break
    assert reached == plots.count()
    page.keyboard.press("Escape")
    expect(page.locator("#tip")).to_be_hidden()


def test_the_pointer_picks_the_nearest_point(page):
    cross = page.locator("#figure-against_dft svg").first.locator(".series").last
    cross.scroll_into_view_if_needed()
    page.mouse.move(*cross.evaluate(FIRST_POINT))
    expect(page.locator("#tip")).to_contain_text("Doubtful")
    page.locator("h1").hover()
    expect(page.locator("#tip")).to_be_hidden()


def test_a_finger_need_not_hit_a_point(phone):
    series = phone.locator("#figure-headline .series").first
    series.scroll_into_view_if_needed()
    x, y = series.evaluate(FIRST_POINT)
    phone.touchscreen.tap(x - 12, y + 12)
    expect(phone.locator("#tip")).to_contain_text("Measured (eV/atom)")
    expect(phone.locator("#tip")).to_be_in_viewport(ratio=1)


def test_the_page_fits_a_phone_with_labels_that_can_be_read(phone):
    assert phone.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    sizes = phone.locator("svg text:visible").evaluate_all(
        "all => all.map((text) => parseFloat(getComputedStyle(text).fontSize) * text.ownerSVGElement.getScreenCTM().a)"
    )
    assert min(sizes) >= 10


def test_formulas_are_typeset_with_their_symbols_beside_them(page):
    above, below = (part.bounding_box() for part in page.locator("mfrac").first.locator("> *").all())
    assert above["y"] + above["height"] <= below["y"]
    for equation in page.locator(".equation").all():
        rest = "".join(equation.locator(".formula math").all_text_contents()[1:])
        for symbol in sorted(equation.locator("dt").all_text_contents(), key=len, reverse=True):
            rest = rest.replace(symbol, "")
        assert not any(map(str.isalpha, rest))
        assert all(len(meaning) > 4 for meaning in equation.locator("dd").all_inner_texts())


def test_the_glossary_is_mathematics_that_uses_only_its_own_symbols(page, value):
    glossary = page.locator(".glossary")
    assert not re.search(r"\\|_|CASE|WHEN|least\(|pow\(|coalesce", glossary.text_content())
    assert "min" in page.text_content("#symbol-b_w .formula")
    listed = {entry.get_attribute("id").removeprefix("symbol-") for entry in glossary.locator("> div").all()}
    assert {"u", "w"} <= listed  # no formula has these, but a definition does
    for name in listed & COMBINED.keys():
        for used in re.findall(r"\w+", value(f"SELECT definition FROM symbols WHERE symbol = '{name}'")):
            assert used not in FEATURES or used in listed or used[:-2] in listed


@pytest.mark.parametrize("name", [*PROPERTIES, *COMBINED])
def test_any_feature_that_a_formula_may_use_can_be_typeset(name):
    assert equation_lines((PROPERTIES | FEATURES)[name].sql, {})


def test_a_definition_keeps_its_brackets_and_cases():
    assert equation_lines("a - (b + c) * pow(d, -2 / 3)", {name: name for name in "abcd"}) == [
        r"a - \left(b + c\right) \cdot {d}^{-2/3}"
    ]
    assert equation_lines("CASE WHEN a BETWEEN 1 AND 2 THEN a / 4 ELSE 0 END", {"a": "a"}) == [
        r"\frac{a}{4} \text{ if } 1 \le a \le 2;",
        r"\text{otherwise } 0",
    ]


def test_the_classes_have_names_and_their_stored_members(page, value):
    rows = [row.split("\t") for row in page.locator("#classes ~ .scroll").first.locator("tbody tr").all_inner_texts()]
    assert rows[0][:2] == ["Very strongly bound", "below −2"]
    assert int(rows[0][2]) == value(
        "SELECT count(*) FROM paper_compounds WHERE split = 'train' AND formation_energy_ev_atom < -2"
    )
    assert all(name in page.text_content("#figure-descriptor_map") for name, *_ in rows)


def test_no_link_is_dead_when_the_file_is_alone(page):
    for target in page.locator("a").evaluate_all("all => all.map((link) => link.getAttribute('href'))"):
        assert target == "#" or target.startswith("https://") or page.locator(target).count() == 1


def test_each_figure_is_saved_from_the_page_as_in_its_vector_file(page, report):
    def drawing(path):
        return [(part.tag, part.attrib, part.text) for part in ElementTree.parse(path).iter()]

    files = sorted((report / "figures").iterdir())
    assert len(files) == page.locator("figure").count() > 15
    for file in files:
        with page.expect_download() as saved:
            page.locator(f"#figure-{file.stem}").get_by_text("Save as SVG").click()
        assert saved.value.suggested_filename == file.name
        assert drawing(saved.value.path()) == drawing(file)
        page.wait_for_timeout(150)  # Chromium drops downloads past ten a second


def test_citations_have_titles_links_and_bibtex_and_one_is_hessdbs(page, value):
    snapshot = value("SELECT snapshot_id FROM snapshot")
    own, *works = page.locator(".works li").all()
    assert snapshot in own.inner_text()
    assert all(work.locator("cite").inner_text() and work.locator("a[href^='https']").count() for work in works)
    assert "Materials Thermochemistry" in page.inner_text("#work-kubaschewski1993")
    assert page.get_attribute("#work-mao2021 a", "href") == "https://doi.org/10.1021/acsomega.1c01517"
    with page.expect_download() as saved:
        page.click("#save-bibtex")
    keys = re.findall(r"(?m)^@\w+\{(.*),", saved.value.path().read_text(encoding="utf-8"))
    assert keys == [f"hessdb_{snapshot}", *(work.get_attribute("id").removeprefix("work-") for work in works)]


def test_sentences_do_not_run_together(page):
    assert not re.findall(r".*\w\.[A-Z]\w.*", "\n".join(page.locator("p, figcaption, ul").all_inner_texts()))


def test_users_text_stays_text(page):
    assert page.locator("img").count() == 0
    assert page.locator("td", has_text=MARKUP).count() >= 5


def test_a_point_takes_a_few_bytes_and_no_element(opened, report, report_after):
    copies = 20
    larger = report_after(f"""
        INSERT INTO predictions
        SELECT predictions.* REPLACE (
            formula || '#' || range AS formula, reference_ev_atom + range / 97 AS reference_ev_atom)
        FROM predictions, range({copies}) WHERE dataset = 'binaries' AND split = 'cv'
    """)
    points, elements, sizes = [], [], []
    for folder in (report, larger):
        page = opened(folder)
        points.append(sum(len(re.findall("m", path.get_attribute("d"))) for path in page.locator(".series").all()))
        elements.append(page.locator("*").count())
        sizes.append((folder / "index.html").stat().st_size)
    added = points[1] - points[0]
    assert added > 5000
    assert elements[1] - elements[0] < added / 100
    assert sizes[1] - sizes[0] < 40 * added


def test_a_second_report_has_the_same_bytes(report, database, tmp_path):
    write_report(database, tmp_path)
    for file in report.rglob("*.*"):
        assert (tmp_path / file.relative_to(report)).read_bytes() == file.read_bytes()


@pytest.mark.parametrize(
    ("gone", "words"),
    [
        ("model = 'multifidelity'", "This model is switched off"),
        ("model ^@ 'sisso'", "Rebuilt descriptors"),
        ("model != 'multifidelity'", "No model is fitted to them"),
        ("true", "No model is fitted to them"),
    ],
)
def test_models_may_be_switched_off(opened, report_after, gone, words):
    tables = [name for name, table in RESULT_TABLES.items() if "model" in table.model_fields]
    page = opened(report_after("".join(f"DELETE FROM {table} WHERE {gone};" for table in tables)))
    assert words in page.inner_text("main")
    assert not re.search(r"\b(None|nan)\b", page.inner_text("main"))
    assert page.locator("#figure-coverage").count() == 1
    test_no_link_is_dead_when_the_file_is_alone(page)


def test_a_database_without_results_still_gets_a_report(opened, report_after):
    page = opened(report_after("".join(f"DELETE FROM {table};" for table in RESULT_TABLES)))
    assert "These analyses were skipped" in page.inner_text("main")
    test_no_link_is_dead_when_the_file_is_alone(page)
