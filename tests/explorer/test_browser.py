"""The explorer in Chromium. Every test also fails on a script's error, a breach of the policy, or another host."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright


@pytest.fixture(scope="module")
def address(explored, serving):
    if not shutil.which("chromium"):
        pytest.skip("needs chromium on PATH")
    with serving(explored) as address:
        yield address


@pytest.fixture(scope="module")
def context(address):
    with sync_playwright() as playwright:
        expect.set_options(timeout=60_000)
        yield playwright.chromium.launch(executable_path=shutil.which("chromium")).new_context(base_url=address)


@pytest.fixture
def page(context, address):
    page, faults = context.new_page(), []
    page.on("request", lambda request: request.url.startswith((address, "blob:", "data:")) or faults.append(request))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message))
    yield page
    page.close()
    assert faults == []


def finish(page):
    expect(page.locator("figure:not([data-drawn]), .later > a")).to_have_count(0)


def test_from_the_periodic_table_to_a_zoomed_hull_by_keyboard(page):
    page.goto("/")
    page.get_by_role("button", name="Clear").focus()
    for key in ["Tab", "ArrowDown", "Space", *["ArrowRight"] * 5, "Space"]:
        page.keyboard.press(key)
    expect(page.locator("output")).to_have_text("Li–O")
    page.keyboard.press("Enter")
    page.wait_for_url("**/system/Li-O")
    finish(page)
    plot, view = page.locator(".plot"), "plot => plot.layout.xaxis.range"
    expect(plot.locator(".annotation", has_text="Li").first).to_be_visible()
    whole = plot.evaluate(view)
    page.get_by_role("button", name="Zoom in").press("Enter")
    low, high = plot.evaluate(view)
    plot.press("ArrowRight")
    assert whole[0] < low < plot.evaluate(view)[0] and high < whole[1]
    page.get_by_role("button", name="Reset").press("Enter")
    assert plot.evaluate(view) == whole


def test_a_point_of_a_hull_opens_its_compound_and_no_names_overlap(page):
    page.goto("/system/Li-Al-O?source=mp")
    finish(page)
    boxes = [name.bounding_box() for name in page.locator(".annotation .bg").all()]
    assert len(boxes) >= 6
    for place, a in enumerate(boxes):
        for b in boxes[:place]:
            shared = [
                min(a[at] + a[size], b[at] + b[size]) - max(a[at], b[at])
                for at, size in (("x", "width"), ("y", "height"))
            ]
            assert min(shared) < 5  # of their padding
    page.locator(".point").last.click(force=True)
    page.wait_for_url("**/compound/*")


def test_a_table_is_sorted_filtered_and_downloaded(page):
    page.goto("/compound/O")
    table = page.locator("#table-compounds")
    rows = table.locator("tbody tr:visible")
    table.get_by_role("button", name="Show all").click()
    table.get_by_role("button", name="kJ/mol").press("Enter")
    values = [float(text.split()[0].replace("−", "-")) for text in rows.locator(".number").all_inner_texts()]
    assert len(values) > 20 and values == sorted(values)
    table.get_by_label("Filter the rows").fill("TiO2 rutile")
    expect(rows).to_have_count(1)
    with page.expect_download() as download:
        table.get_by_role("link", name="Download CSV").click()
    assert len(download.value.path().read_text().splitlines()) == len(values) + 1


def test_a_figure_is_saved_with_its_snapshot(page):
    page.goto("/")
    page.get_by_role("searchbox").fill("mgo")
    page.keyboard.press("Enter")
    page.wait_for_url("**/compound/MgO")
    finish(page)
    for kind, content in {"SVG": page.inner_text("cite").encode(), "PNG": b"\x89PNG"}.items():
        with page.expect_download() as download:
            page.get_by_role("button", name=f"Save as {kind}").first.click()
        assert content in download.value.path().read_bytes()


@pytest.mark.parametrize(
    "path", ["/compound/MgO", "/versions", "/compound/{}", "/reaction?q={}", "/system/Li-O?mixture={}"]
)
def test_users_text_stays_text(page, markup, path):
    page.goto(path.format(markup.removeprefix("=1+1 ")))
    finish(page)
    assert page.locator("main img").count() == 0 and page.title() != "run"
    assert "<img src=x" in page.inner_text("main")


@pytest.mark.parametrize(
    "path", ["/", "/compound/TiO2", "/system/Li-Al-O", "/reaction?q=Mg%2BO2=MgO", "/versions", "/cite"]
)
def test_a_page_fits_a_phone(page, path):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(path)
    finish(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert all(cell.bounding_box()["width"] >= 40 for cell in page.locator(".periodic label").all()[:3])
