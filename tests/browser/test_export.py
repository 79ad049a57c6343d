"""The exported course, opened from the disk."""

from vpc_widgets.cli import main


def test_pages_link_up_and_draw_with_no_request(browser, tmp_path):
    assert main(["export", str(tmp_path)]) == 0
    with browser.new_page() as page:
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((tmp_path / "00-start-here.html").as_uri())
        page.get_by_role("link", name="03 Residual error").click()
        page.wait_for_url("**/03-residual-error.html")
        assert page.locator("td math msqrt").is_visible()

        page.goto((tmp_path / "whole-course.html").as_uri())
        pictures = page.locator("img").evaluate_all("all => all.map(img => [img.naturalWidth, img.alt])")
        assert pictures
        assert all(width and alt for width, alt in pictures)
        assert page.get_by_alt_text("The VPC that this question asks about").count()
        targets = page.locator("a[href]").evaluate_all("all => all.map(a => a.getAttribute('href'))")
        ids = page.locator("article").evaluate_all("all => all.map(article => `#${article.id}`)")
        assert {target for target in targets if not target.startswith("https:")} <= set(ids)
        assert [url for url in requests if not url.startswith(("file:", "data:"))] == []
