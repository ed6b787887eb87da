from playwright.sync_api import expect

from webide.store.versions import KEPT_VERSIONS


def test_a_file_of_secrets_gets_no_ghost_text_and_unsaved_text_keeps_its_base(root, start):
    (root / ".env").write_text("KEY=hunter2\nA=1\nB=2\n")
    (root / "a.py").write_text("x = 1\n")
    running = start("2", script={"fills_in_middle": True})
    ide, workspace = running.visit(), running.project.workspace
    ide.open_file(".env")
    with (
        ide.page.expect_response("**/editor/ghost"),
        ide.page.expect_response("**/versions/hold"),
    ):
        ide.type_after("KEY=hunter2", "3")
    assert running.backend.passes == []
    ide.open_file("a.py")
    ide.type_after("x = 1", " + ")
    expect(ide.page.locator(".cm-ghost")).to_have_text("2")
    ide.page.goto("about:blank")

    first = workspace.current_hash(".env")
    for n in range(2 * KEPT_VERSIONS):
        base = workspace.current_hash(".env")
        workspace.write(".env", f"KEY=hunter2\nA=1\nB={n}\n", base=base, author="user")
    assert workspace.version_text(first).endswith("B=2\n")
    ide.page.goto(running.server.url)
    ide.tree_item(".env").click()
    ide.expect_editor_text(f"KEY=hunter23\nA=1\nB={n}\n")
